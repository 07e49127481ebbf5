#include "bayesat/eliminate/contract/schedule.hpp"

#include <algorithm>

namespace bayesat::eliminate {

Schedule Scheduler::schedule(std::span<const TableId> results) {
  Schedule schedule;
  std::vector<TableId> pending(results.rbegin(), results.rend());
  while (!pending.empty()) {
    const TableId table = pending.back();
    const Instruction& instruction = program_.instructions[table];
    const auto here = static_cast<std::uint32_t>(schedule.entries.size());
    if (position_[table] != absent) {
      pending.pop_back();
    } else if (instruction.is_input() || given_[table]) {
      position_[table] = here;
      schedule.entries.push_back({table});
    } else if (position_[instruction.a] == absent || position_[instruction.b] == absent) {
      const bool a_first = program_.entries[instruction.a] >= program_.entries[instruction.b];
      pending.push_back(a_first ? instruction.b : instruction.a);
      pending.push_back(a_first ? instruction.a : instruction.b);
    } else {
      position_[table] = here;
      schedule.entries.push_back({table, position_[instruction.a], position_[instruction.b]});
      schedule.entries[position_[instruction.a]].last_use = here;
      schedule.entries[position_[instruction.b]].last_use = here;
    }
  }
  for (const TableId table : results) {
    schedule.results.push_back(position_[table]);
    schedule.entries[position_[table]].last_use = absent;
  }
  for (const Schedule::Entry& entry : schedule.entries) position_[entry.table] = absent;
  return schedule;
}

Cost cost_of(const Program& program, const Schedule& schedule) {
  Cost cost;
  double alive = 0, largest = 0;
  for (std::uint32_t i = 0; i < schedule.entries.size(); ++i) {
    const Schedule::Entry& entry = schedule.entries[i];
    alive += program.entries[entry.table];
    largest = std::max(largest, program.entries[entry.table]);
    cost.peak_entries = std::max(cost.peak_entries, alive);
    if (entry.a == absent) continue;
    cost.multiply_adds += program.work[entry.table];
    for (const std::uint32_t operand : {entry.a, entry.b}) {
      if (schedule.entries[operand].last_use == i) alive -= program.entries[schedule.entries[operand].table];
    }
  }
  cost.peak_entries += largest;
  return cost;
}

}  // namespace bayesat::eliminate
