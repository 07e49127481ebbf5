#pragma once

#include <string>
#include <vector>

#include "bayesat/base/error.hpp"

namespace bayesat::cli {

struct ListedFile {
  std::string path;
  std::string problem;  ///< For a folder that cannot be read, or that holds no formula.
};

bool is_folder(const std::string& path);

/// The operands in their order, each folder replaced by the formulas in and below it.
std::vector<ListedFile> list_files(const std::vector<std::string>& operands, Warnings& warnings);

}  // namespace bayesat::cli
