#include "bayesat/cli/file_list.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "bayesat/commands/report.hpp"
#include "bayesat/formats/files/compression.hpp"
#include "bayesat/formats/files/text.hpp"

namespace bayesat::cli {
namespace {

/// By name, since folders of benchmarks also hold notes, tables and logs. Competitions use .mcc2020_wcnf.
bool is_named_as_formula(const std::filesystem::path& path) {
  std::filesystem::path name = lower_case(path.filename().native());
  if (compression_of_path(name.native())) name = name.stem();
  const std::string extension = name.extension();
  return extension.ends_with("cnf") || extension == ".dimacs";
}

/// Links to folders are not followed, as they can form a cycle.
std::vector<ListedFile> formulas_below(const std::string& root, std::vector<std::string>& left_out) {
  std::vector<ListedFile> files;
  std::vector<std::filesystem::path> folders{root};
  while (!folders.empty()) {
    const std::filesystem::path folder = std::move(folders.back());
    folders.pop_back();
    try {
      for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().filename().native().starts_with('.')) continue;
        if (!entry.is_symlink() && entry.is_directory()) {
          folders.push_back(entry.path());
        } else if (is_named_as_formula(entry.path())) {
          files.push_back({entry.path()});
        } else {
          left_out.push_back(entry.path());
        }
      }
    } catch (const std::filesystem::filesystem_error& error) {
      files.push_back({folder, "cannot read the folder: " + error.code().message()});
    }
  }
  std::ranges::sort(files, [](const ListedFile& a, const ListedFile& b) {
    return strverscmp(a.path.c_str(), b.path.c_str()) < 0;
  });
  if (files.empty()) files.push_back({root, "the folder has no .cnf or .dimacs file"});
  return files;
}

}  // namespace

bool is_folder(const std::string& path) {
  std::error_code unreadable;
  return path != "-" && std::filesystem::is_directory(path, unreadable);
}

std::vector<ListedFile> list_files(const std::vector<std::string>& operands, Warnings& warnings) {
  if (std::ranges::count(operands, "-") > 1) throw InputError("standard input can be read only once");
  std::vector<ListedFile> files;
  std::vector<std::string> left_out;
  for (const std::string& operand : operands) {
    const auto found =
        is_folder(operand) ? formulas_below(operand, left_out) : std::vector{ListedFile{operand}};
    files.insert(files.end(), found.begin(), found.end());
  }
  if (!left_out.empty()) {
    warnings.push_back(fmt::format("left out {} not named .cnf or .dimacs, such as {}",
                                   counted(left_out.size(), "file"), std::ranges::min(left_out)));
  }
  return files;
}

}  // namespace bayesat::cli
