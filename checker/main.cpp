#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <iostream>

#include "check.hpp"

using namespace checker;

constexpr const char* usage =
    "Usage: bayesat-check MODEL CERTIFICATE [--json]\n"
    "Checks a certificate against a DIMACS or BIF file, and says what it proves.\n"
    "Exit codes: 0 proved, 1 the certificate does not hold, 2 a file cannot be read.\n";

bool as_json = false;

/// The checker has no decompressor of its own to be audited, and runs the system's. The command is a fixed text.
std::string model_text(const std::string& path) {
  if (path != "-" && std::freopen(path.c_str(), "r", stdin) == nullptr) throw Unreadable("cannot open " + path);
  const char* command = path.ends_with(".gz")    ? "gzip -dc"
                        : path.ends_with(".xz")  ? "xz -dc"
                        : path.ends_with(".bz2") ? "bzip2 -dc"
                                                 : nullptr;
  std::FILE* file = command != nullptr ? popen(command, "r") : stdin;
  std::string text;
  char block[1 << 16];
  while (const std::size_t size = file != nullptr ? std::fread(block, 1, sizeof block, file) : 0)
    text.append(block, size);
  if (file == nullptr || std::ferror(file) != 0 || (command != nullptr && pclose(file) != 0))
    throw Unreadable("cannot read " + path);
  return text;
}

int refuse(int exit_code, const char* complaint) {
  if (as_json) std::cout << "{\"valid\": false}\n" << std::flush;
  std::cerr << "bayesat-check: nothing is proved: " << complaint << '\n';
  return exit_code;
}

/// GMP can neither return a failed allocation nor throw.
void* or_exit(void* block) {
  if (block == nullptr) std::_Exit(refuse(2, "out of memory"));
  return block;
}

/// A certificate may ask for any amount of memory. It gets three quarters of the machine's, at most.
void limit_memory() {
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, sysconf(_SC_PHYS_PAGES) / 4 * 3 * sysconf(_SC_PAGESIZE));
#ifndef __SANITIZE_ADDRESS__
  setrlimit(RLIMIT_DATA, &limit);
#endif
  mp_set_memory_functions([](std::size_t size) { return or_exit(std::malloc(size)); },
                          [](void* block, std::size_t, std::size_t size) { return or_exit(std::realloc(block, size)); },
                          nullptr);
}

std::string json_of(const Statement& statement) {
  std::string text = "{\"valid\": true";
  for (const auto& [key, value] : statement.json) text.append(", \"").append(key).append("\": ").append(value);
  return text + '}';
}

int main(int argc, char** argv) {
  std::vector<std::string> words(argv + 1, argv + argc);
  as_json = std::erase(words, "--json") > 0;
  const bool wants_help = std::erase(words, "--help") > 0;
  if (wants_help || words.size() != 2) {
    (wants_help ? std::cout : std::cerr) << usage;
    return wants_help ? 0 : 2;
  }
  limit_memory();
  try {
    std::filebuf certificate;
    if (certificate.open(words[1], std::ios::in) == nullptr) throw Unreadable("cannot open " + words[1]);
    const Statement statement = check(model_text(words[0]), certificate);
    return std::cout << (as_json ? json_of(statement) : "Proved: " + statement.sentence) << '\n' << std::flush ? 0 : 2;
  } catch (const Invalid& invalid) {
    return refuse(1, invalid.what());
  } catch (const std::bad_alloc&) {
    return refuse(2, "out of memory");
  } catch (const std::exception& error) {
    return refuse(2, error.what());
  }
}
