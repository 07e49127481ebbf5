#pragma once

#include "bayesat/eliminate/contract/program.hpp"

namespace bayesat::eliminate {

/// One pass of a program: the tables to make, operands first and depth first, so that few are alive at once.
struct Schedule {
  struct Entry {
    TableId table;
    /// Positions in this schedule; absent for a table that is loaded or given.
    std::uint32_t a = absent;
    std::uint32_t b = absent;
    std::uint32_t last_use = absent;  ///< Absent for a result.
  };
  std::vector<Entry> entries;
  std::vector<std::uint32_t> results;  ///< Positions.
};

/// Makes schedules for parts of one program, each in time proportional to that part.
class Scheduler {
 public:
  explicit Scheduler(const Program& program)
      : program_(program), position_(program.instructions.size(), absent), given_(position_.size()) {}

  Schedule schedule(std::span<const TableId> results);
  /// Later schedules start from this table and do not make it again.
  void mark_given(TableId table) { given_[table] = true; }

 private:
  const Program& program_;
  std::vector<std::uint32_t> position_;
  std::vector<bool> given_;
};

struct Cost {
  double multiply_adds = 0;
  double peak_entries = 0;  ///< Alive at once, with room for a step's scratch tables.
};

Cost cost_of(const Program& program, const Schedule& schedule);

/// Runs a schedule: make(table, a, b) returns each table, and is given null operands for one that is loaded.
/// Tables are dropped after their last use.
template <class Stored, class Make>
std::vector<Stored> run(const Schedule& schedule, Make make) {
  std::vector<Stored> tables(schedule.entries.size());
  for (std::uint32_t i = 0; i < tables.size(); ++i) {
    const Schedule::Entry& entry = schedule.entries[i];
    const bool loaded = entry.a == absent;
    tables[i] = make(entry.table, loaded ? nullptr : &tables[entry.a], loaded ? nullptr : &tables[entry.b]);
    for (const std::uint32_t operand : {entry.a, entry.b}) {
      if (!loaded && schedule.entries[operand].last_use == i) tables[operand] = Stored();
    }
  }
  std::vector<Stored> results;
  results.reserve(schedule.results.size());
  for (const std::uint32_t position : schedule.results) results.push_back(std::move(tables[position]));
  return results;
}

}  // namespace bayesat::eliminate
