#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <thread>

#include "bayesat/formats/file_kind.hpp"
#include "bayesat/formats/files/compression.hpp"
#include "bayesat/formats/output.hpp"
#include "bayesat/support/catch.hpp"

namespace bayesat {
namespace {

namespace fs = std::filesystem;

struct Folder {
  Folder() { REQUIRE(::mkdtemp(path.data()) != nullptr); }
  ~Folder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
  std::string operator/(const std::string& name) const { return path + "/" + name; }
  std::ptrdiff_t files() const { return std::distance(fs::directory_iterator(path), {}); }

  std::string path = fs::temp_directory_path() / "bayesat-XXXXXX";
};

void put(const std::string& path, const std::string& text, const Budget& budget = Budget()) {
  write_file(path, [&](Output& output) { output << text; }, budget);
}

/// The wait status of a process that runs `work`, and exits with 2 on an InputError.
int status_of(const std::function<void()>& work) {
  const pid_t child = ::fork();
  if (child == 0) {
    try {
      work();
    } catch (const InputError&) {
      ::_exit(2);
    }
    ::_exit(0);
  }
  int status = 0;
  ::waitpid(child, &status, 0);
  return status;
}

}  // namespace

TEST_CASE("compressed files are told by content, and refused when cut or damaged") {
  const Folder folder;
  const Compression compression = GENERATE(Compression::gzip, Compression::xz, Compression::bzip2);
  const std::string text = "p cnf 3 2\n1 -2 0\n2 3 0\n";
  const std::string bytes = compressed(text, compression);
  put(folder / "two", bytes + compressed("", compression) + bytes);
  CHECK(read_input(folder / "two").text == text + text);
  const auto undo = [&](const std::string& stream) {
    return decompressed({"f", stream}, compression, Budget());
  };
  for (std::size_t size = 5; size < bytes.size(); ++size) {
    CAPTURE(compression, size);
    CHECK_THROWS_WITH(undo(bytes.substr(0, size)), Mentions("truncated"));
    CHECK_THROWS_WITH(undo(bytes + bytes.substr(0, size)), Mentions("truncated"));
  }
  for (const std::size_t place : {bytes.size() / 2, bytes.size() - 6}) {
    std::string damaged = bytes;
    damaged[place] ^= 0x10;
    CHECK_THROWS_WITH(undo(damaged), Mentions("damaged"));
  }
}

TEST_CASE("an output is compressed by its ending, and reading it honours the budget") {
  const Folder folder;
  const std::string path = folder / GENERATE("f.gz", "f.xz", "f.bz2");
  const std::string text(1 << 20, 'c');
  put(path, text);
  CHECK(fs::file_size(path) < text.size() / 10);
  CHECK(read_input(path).text == text);
  CHECK_THROWS_AS(read_input(path, Budget({.memory = 1 << 20})), Stopped);
}

TEST_CASE("what cannot be read is named") {
  const Folder folder;
  CHECK_THROWS_WITH(read_input(folder.path), Mentions("directory"));
  CHECK_THROWS_WITH(read_input(folder / "none"), Mentions("none: cannot read: No such file"));
  put(folder / "wide", std::string("\xFF\xFEp\0", 4));
  CHECK_THROWS_WITH(read_input(folder / "wide"), Mentions("UTF-16"));
}

TEST_CASE("a pipe carries text, and a silent one does not outlast the budget") {
  const Folder folder;
  const std::string pipe = folder / "pipe", text(300'000, 'c');
  REQUIRE(::mkfifo(pipe.c_str(), 0600) == 0);
  CHECK_THROWS_AS(read_input(pipe, Budget({.seconds = 0.01})), Stopped);
  CHECK_THROWS_AS(put(pipe, text, Budget({.seconds = 0.01})), Stopped);
  const std::jthread writer([&] { put(pipe, text); });
  CHECK(read_input(pipe).text == text);
  CHECK(fs::is_fifo(pipe));
}

TEST_CASE("a file appears whole or not at all") {
  const Folder folder;
  const std::string path = folder / "out", large(2 << 20, 'x');
  put(path, "old");
  const auto fail = [&](Output& output) {
    output << large;
    throw InputError("midway");
  };
  CHECK_THROWS_WITH(write_file(path, fail), "midway");
  const int killed = status_of([&] {
    write_file(path, [&](Output& output) {
      output << large;
      ::raise(SIGKILL);
    });
  });
  CHECK(WIFSIGNALED(killed));
  const int out_of_room = status_of([&] {
    const rlimit limit{1000, 1000};
    ::signal(SIGXFSZ, SIG_IGN);
    ::setrlimit(RLIMIT_FSIZE, &limit);
    put(path, large);
  });
  CHECK(WEXITSTATUS(out_of_room) == 2);
  CHECK(read_input(path).text == "old");
  CHECK(folder.files() == 1);
  CHECK_THROWS_WITH(put(folder / "none/out", ""), Mentions("No such file"));
  CHECK_THROWS_WITH(put(folder.path, ""), Mentions("directory"));
}

TEST_CASE("writing follows links and keeps permissions") {
  const Folder folder;
  fs::create_symlink("target", folder / "link");
  put(folder / "link", "first");
  fs::permissions(folder / "target", fs::perms::owner_all);
  put(folder / "link", "second");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(read_input(folder / "target").text == "second");
  CHECK(fs::status(folder / "target").permissions() == fs::perms::owner_all);
  CHECK(folder.files() == 2);
}

TEST_CASE("a file's kind is told from its content, and an output's from its extension") {
  const auto kind = [](const std::string& text) { return kind_of({"f", text}); };
  CHECK(kind("c network\np cnf 1 1") == FileKind::cnf);
  CHECK(kind("\xEF\xBB\xBF/* p cnf */ // net\nnetwork x {}") == FileKind::bif);
  CHECK(kind("% network\nclass x {}") == FileKind::net);
  CHECK(kind("c 2016\n# x\nMARKOV") == FileKind::uai);
  CHECK(kind("<?xml?><!-- <smile> --><BIF>") == FileKind::xmlbif);
  CHECK(kind("<?xml?><!-- <BIF> --><smile>") == FileKind::xdsl);
  CHECK_THROWS_WITH(kind("\nDear reader"), Mentions("f:2: this is neither"));
  CHECK(kind_of_path("a.b/c.BIF.gz") == FileKind::bif);
  CHECK(!kind_of_path("a.bif/net"));
}

}  // namespace bayesat
