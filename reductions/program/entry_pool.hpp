// Numbers for what does not fit an entry: lists of values, and errors.
#pragma once

#include <exception>

#include "bayesat/reductions/program/views.hpp"

namespace bayesat::reductions {

class EntryPool {
 public:
  static Entry empty_list() { return Entry::numbered(Entry::Kind::list, -1); }
  /// One list or value and then another.
  Entry joined(Entry first, Entry second);
  /// With each list spelled out.
  std::vector<program::Value> values(Entries row) const;

  template <class Error>
  Entry add_error(const Error& error) {
    const auto [place, is_new] = error_numbers_.try_emplace(error.what(), std::ssize(errors_));
    if (is_new) errors_.push_back(std::make_exception_ptr(error));
    return Entry::numbered(Entry::Kind::error, place->second);
  }
  /// Null unless the entry is an error.
  std::exception_ptr error(Entry entry) const;

 private:
  std::vector<std::pair<Entry, Entry>> lists_;
  std::map<std::pair<Entry, Entry>, std::int64_t> list_numbers_;
  std::vector<std::exception_ptr> errors_;
  std::map<std::string, std::int64_t> error_numbers_;
};

}  // namespace bayesat::reductions
