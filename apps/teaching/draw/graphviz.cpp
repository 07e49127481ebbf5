#include "bayesat/teaching/draw/graphviz.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <map>
#include <sstream>
#include <thread>

#include "bayesat/formats/files/text.hpp"
#include "bayesat/teaching/draw/dot.hpp"

namespace bayesat::teaching {
namespace {

/// A file without a name. Unlike a pipe, it lets neither side wait for the other.
class Spool {
 public:
  explicit Spool(const std::string& text = {}) : file_(std::tmpfile()) {
    if (!file_ || std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size() ||
        std::fseek(file_.get(), 0, SEEK_SET) != 0)
      throw InputError(fmt::format("cannot write a temporary file: {}", std::strerror(errno)));
  }

  int descriptor() const { return fileno(file_.get()); }
  std::string content() const {
    std::string text;
    std::array<char, 1 << 16> block{};
    for (ssize_t count = 0;
         (count = pread(descriptor(), block.data(), block.size(), static_cast<off_t>(text.size()))) > 0;)
      text.append(block.data(), static_cast<std::size_t>(count));
    return text;
  }

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  std::unique_ptr<std::FILE, Close> file_;
};

pid_t start(std::vector<std::string> words, const std::array<Spool, 3>& streams) {
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, streams.at(i).descriptor(), i);
  pid_t process = 0;
  const int error = posix_spawnp(&process, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return process;
  throw InputError(
      fmt::format("cannot run Graphviz's 'dot' ({}). Install the package graphviz, or write a .dot file",
                  std::strerror(error)));
}

bool succeeds(pid_t process, const Budget& budget) {
  int status = 0;
  while (waitpid(process, &status, WNOHANG) == 0) {
    if (budget.stop_reason()) kill(process, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  budget.check();
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

/// Graphviz takes a box for a rectangle. This goes on from `at`, away from `behind`, to its rounded outline.
Point touching(const Box& box, Point centre, Point at, Point behind) {
  const Extent extent = extent_of(box);
  for (int step = 0; step < 24; ++step) {
    const Point next = towards(at, behind, -step);
    const double across = std::max(0.0, std::abs(next.x - centre.x) - extent.width / 2 + extent.corner);
    const double down = std::max(0.0, std::abs(next.y - centre.y) - extent.height / 2 + extent.corner);
    if (std::hypot(across, down) <= extent.corner + 1.5) return next;
  }
  return towards(at, behind, -arrow_length);
}

void fit_ends(Route& route, const Diagram& diagram, const Arrow& arrow, const Layout& layout) {
  std::vector<Point>& curve = route.curve;
  curve.front() = touching(diagram.boxes[arrow.from], layout.centres[arrow.from], curve.front(), curve[1]);
  const Point behind = curve[curve.size() - 2];
  route.tip = touching(diagram.boxes[arrow.to], layout.centres[arrow.to], curve.back(), behind);
  curve.back() = towards(route.tip, behind, arrow_length);
}

}  // namespace

std::string run_dot(const std::string& source, const std::string& format, const Budget& budget) {
  budget.report("laying out");
  const std::array<Spool, 3> streams{Spool(source), Spool(), Spool()};
  std::vector<std::string> words{"dot", "-T" + format};
  if (format == "png") words.insert(words.end(), {"-Gdpi=144", "-Gsize=60,60"});
  if (!succeeds(start(words, streams), budget))
    throw InputError(
        fmt::format("Graphviz's 'dot' failed: {}", trimmed(streams[2].content().substr(0, 300))));
  return streams[1].content();
}

Layout graphviz_layout(const Diagram& diagram, const Budget& budget) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> arrows;
  for (std::size_t i = 0; i < diagram.arrows.size(); ++i)
    arrows[{diagram.arrows[i].from, diagram.arrows[i].to}] = i;
  Layout layout{0, 0, std::vector<Point>(diagram.boxes.size()), std::vector<Route>(diagram.arrows.size())};
  // The plain format is in inches, with y upwards.
  std::istringstream plain(run_dot(to_blank_dot(diagram), "plain", budget));
  const auto read_point = [&] {
    Point inches;
    plain >> inches.x >> inches.y;
    return Point{72 * inches.x, layout.height - 72 * inches.y};
  };
  for (std::string word; plain >> word; std::getline(plain, word)) {
    std::uint32_t from = 0, to = 0, count = 0;
    if (double scale = 0; word == "graph" && plain >> scale >> layout.width >> layout.height) {
      layout.width *= 72;
      layout.height *= 72;
    } else if (word == "node" && plain >> from) {
      layout.centres.at(from) = read_point();
    } else if (word == "edge" && plain >> from >> to >> count && arrows.contains({from, to})) {
      const std::size_t arrow = arrows.at({from, to});
      Route& route = layout.routes[arrow];
      while (route.curve.size() < count) route.curve.push_back(read_point());
      if (!diagram.arrows[arrow].label.empty() && plain >> word) route.label = read_point();
    }
  }
  for (std::size_t i = 0; i < diagram.arrows.size(); ++i) {
    if (layout.routes[i].curve.size() < 4) throw InputError("Graphviz's 'dot' found no route for an edge");
    fit_ends(layout.routes[i], diagram, diagram.arrows[i], layout);
  }
  return layout;
}

}  // namespace bayesat::teaching
