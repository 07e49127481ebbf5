#include "bayesat/reductions/rewrite/lines.hpp"

#include <algorithm>

#include "bayesat/program/deep.hpp"

namespace bayesat::reductions {
namespace {

std::set<std::string> names_bound_by(const Term& line) {
  std::set<std::string> names;
  if (line.kind == Term::Kind::definition) names.insert(line.name);
  if (line.kind == Term::Kind::bind || line.kind == Term::Kind::let) collect_names(line[0], names);
  return names;
}

bool is_unused(const Term& line, const std::set<std::string>& used) {
  const std::set<std::string> bound = names_bound_by(line);
  return !bound.empty() && (line.kind == Term::Kind::definition || !line.observes) &&
         std::ranges::none_of(bound, [&](const std::string& name) { return used.contains(name); });
}

/// Goes up through each block, finding the lines that neither observe nor bind a name used below them.
void find_unused(const Term& term, std::set<std::string>& used, std::set<const Term*>& unused) {
  if (program::stack_is_low()) return program::on_new_stack([&] { find_unused(term, used, unused); });
  if (term.kind == Term::Kind::name || term.kind == Term::Kind::call) used.insert(term.name);
  for (std::size_t i = term.parts.size(); i-- > 0;) {
    if (is_unused(term[i], used)) {
      unused.insert(&term[i]);
      continue;
    }
    find_unused(term[i], used, unused);
    for (const std::string& name : names_bound_by(term[i])) used.erase(name);
  }
}

void erase_lines(Term& copy, const Term& original, const std::set<const Term*>& lines) {
  if (program::stack_is_low()) return program::on_new_stack([&] { erase_lines(copy, original, lines); });
  for (std::size_t i = 0; i < copy.parts.size(); ++i) {
    erase_lines(*copy.parts[i], original[i], lines);
    if (lines.contains(&original[i])) copy.parts[i] = nullptr;
  }
  std::erase(copy.parts, nullptr);
}

}  // namespace

void collect_names(const Term& term, std::set<std::string>& names) {
  if (program::stack_is_low()) return program::on_new_stack([&] { collect_names(term, names); });
  if (term.kind != Term::Kind::draw && !term.name.empty()) names.insert(term.name);
  for (const Term* part : term.parts) collect_names(*part, names);
}

std::optional<Program> without_unused_lines(const Program& program) {
  std::set<std::string> used;
  std::set<const Term*> unused;
  find_unused(*program.body, used, unused);
  if (unused.empty()) return std::nullopt;
  Program kept;
  kept.file = program.file;
  kept.body = kept.copy(*program.body);
  erase_lines(*kept.body, *program.body, unused);
  check(kept);
  return kept;
}

LineSplit::LineSplit(const Program& program) : whole_(program) {
  std::map<std::string, std::size_t> homes;
  for (const Term* term : program.body->parts) {
    const std::size_t at = lines_.size();
    Line& line = lines_.emplace_back();
    collect_names(*term, line.names);
    for (const std::string& name : line.names) {
      if (const auto home = homes.find(name); home != homes.end()) line.needs.insert(home->second);
    }
    if (term->clamps) line.clamps = homes.at(((*term)[0].parts.empty() ? (*term)[0] : (*term)[0][0]).name);
    for (const std::string& name : names_bound_by(*term)) homes[name] = at;
    index(*term, at);
  }
}

LineSplit::Lines LineSplit::closure(Lines lines) const {
  lines.insert(lines_.size() - 1);
  const auto is_in = [&](std::size_t line) { return lines.contains(line); };
  for (std::size_t before = 0; std::exchange(before, lines.size()) != lines.size();) {
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      if (std::ranges::any_of(lines_[i].needs, is_in)) lines.insert(i);
      if (lines_[i].clamps && is_in(i)) lines.insert(*lines_[i].clamps);
    }
  }
  return lines;
}

void LineSplit::keep(const Lines& lines) {
  kept_.insert(lines.begin(), lines.end());
  kept_ = closure(std::move(kept_));
  const Term& body = *whole_.body;
  // Defs and constants are copied to both sides. Any other name is handed over as a value.
  std::vector<bool> is_constant;
  is_constant.reserve(lines_.size());
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    is_constant.push_back(
        (body[i].kind == Term::Kind::let || body[i].kind == Term::Kind::definition) &&
        std::ranges::all_of(lines_[i].needs, [&](std::size_t line) -> bool { return is_constant[line]; }));
  }
  std::set<std::string> wanted;
  surroundings_ = {};
  for (std::size_t i = lines_.size(); i-- > 0;) {
    std::set<std::string> bound = names_bound_by(body[i]);
    std::erase_if(bound, [&](const std::string& name) { return wanted.erase(name) == 0; });
    if (!kept_.contains(i) && bound.empty()) continue;
    if (kept_.contains(i) || is_constant[i] || body[i].kind == Term::Kind::definition) {
      (is_constant[i] ? surroundings_.before : surroundings_.after).push_back(&body[i]);
      wanted.insert(lines_[i].names.begin(), lines_[i].names.end());
      if (body[i].observes && body[i].kind != Term::Kind::definition) first_kept_condition_ = i;
    } else {
      surroundings_.exports.insert(surroundings_.exports.end(), bound.rbegin(), bound.rend());
    }
  }
  std::ranges::reverse(surroundings_.before);
  std::ranges::reverse(surroundings_.exports);
  std::ranges::reverse(surroundings_.after);
  build_part();
}

void LineSplit::build_part() {
  term_lines_.clear();
  part_ = Program();
  part_.file = whole_.file;
  part_.body = part_.add(Term::Kind::block);
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    if (!kept_.contains(i)) index(*part_.body->parts.emplace_back(part_.copy((*whole_.body)[i])), i);
  }
  Term* values = part_.add(Term::Kind::array);
  for (const std::string& name : surroundings_.exports) values->parts.push_back(part_.variable(name));
  index(*part_.body->parts.emplace_back(part_.add(Term::Kind::give, {values})), lines_.size() - 1);
  check(part_);
  frame_lines_.clear();
}

void LineSplit::index(const Term& term, std::size_t line) {
  if (program::stack_is_low()) return program::on_new_stack([&] { index(term, line); });
  if (term.kind != Term::Kind::number) term_lines_[&term] = line;
  for (const Term* part : term.parts) index(*part, line);
}

std::size_t LineSplit::line_of(const Site& site) {
  const Term* term = site.term;
  std::vector<const program::Frame*> path;
  const program::Frame* frame = site.frame;
  for (; frame != nullptr && frame->origin != nullptr && !frame_lines_.contains(frame);
       frame = frame->origin) {
    term = path.emplace_back(frame)->term;
  }
  const auto by_frame = frame_lines_.find(frame);
  const auto by_term = term_lines_.find(term);
  const std::size_t line = by_frame != frame_lines_.end() ? by_frame->second
                           : by_term != term_lines_.end() ? by_term->second
                                                          : lines_.size() - 1;
  for (const program::Frame* inner : path) frame_lines_[inner] = line;
  return line;
}

}  // namespace bayesat::reductions
