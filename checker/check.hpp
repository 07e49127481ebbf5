// bayesat-check reads a model and a certificate, replays the certificate's steps, and says what they prove.
// It trusts nothing in the certificate and does all the arithmetic itself. It shares no code with the program
// that wrote the certificate. docs/certificates/ defines each step, and says why it is sound.
#pragma once

#include <gmpxx.h>

#include <stdexcept>
#include <streambuf>
#include <string>
#include <utility>
#include <vector>

namespace checker {

using Integer = mpz_class;
using Rational = mpq_class;

/// A step of the certificate does not hold, so nothing is proved.
struct Invalid : std::runtime_error {
  using runtime_error::runtime_error;
};

/// The model cannot be read, or the certificate is of an unknown version.
struct Unreadable : std::runtime_error {
  using runtime_error::runtime_error;
};

inline void require(bool holds, const char* complaint) {
  if (!holds) throw Invalid(complaint);
}

/// What has been proved.
struct Statement {
  std::string sentence;
  std::vector<std::pair<std::string, std::string>> json;  ///< Keys, each with its value spelt in JSON.

  void add(const char* key, bool value) { json.emplace_back(key, value ? "true" : "false"); }
  void add(const char* key, const Rational& value) { json.emplace_back(key, '"' + value.get_str() + '"'); }
};

/// `model` is the text of a DIMACS or BIF file. Throws Invalid or Unreadable.
Statement check(const std::string& model, std::streambuf& certificate);

}  // namespace checker
