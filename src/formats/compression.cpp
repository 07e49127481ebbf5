#include "bayesat/formats/compression.hpp"

#include <array>
#include <boost/iostreams/device/array.hpp>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filter/lzma.hpp>
#include <boost/iostreams/filtering_streambuf.hpp>

namespace bayesat {
namespace {

namespace io = boost::iostreams;

struct Scheme {
  Compression compression;
  std::string_view name, magic, ending;
};

constexpr std::array schemes{
    Scheme{Compression::gzip, "gzip", "\x1F\x8B", ".gz"},
    Scheme{Compression::xz, "xz", "\xFD\x37zXZ", ".xz"},
    Scheme{Compression::bzip2, "bzip2", "BZh", ".bz2"},
};

constexpr std::streamsize chunk = 1 << 16;

/// What comes out of `filters` when `bytes` go in. `check` sees the size so far.
template <class Check>
std::string filtered(io::filtering_istreambuf& filters, std::string_view bytes, Check check) {
  filters.push(io::array_source(bytes.data(), bytes.size()));
  std::string result;
  std::array<char, chunk> buffer;
  while (const std::streamsize count = filters.sgetn(buffer.data(), chunk)) {
    result.append(buffer.data(), static_cast<std::size_t>(count));
    check(result.size());
  }
  return result;
}

}  // namespace

std::optional<Compression> compression_of_content(std::string_view bytes) {
  for (const Scheme& scheme : schemes) {
    if (bytes.starts_with(scheme.magic)) return scheme.compression;
  }
  return std::nullopt;
}

std::optional<Compression> compression_of_path(std::string_view path) {
  for (const Scheme& scheme : schemes) {
    if (path.ends_with(scheme.ending)) return scheme.compression;
  }
  return std::nullopt;
}

std::string decompressed(const Input& input, Compression compression, const Budget& budget) {
  io::filtering_istreambuf filters;
  if (compression == Compression::gzip) filters.push(io::gzip_decompressor(), chunk);
  if (compression == Compression::xz) filters.push(io::lzma_decompressor(), chunk);
  if (compression == Compression::bzip2) filters.push(io::bzip2_decompressor(), chunk);
  try {
    return filtered(filters, input.text, [&](std::size_t size) {
      budget.check();
      check_input_size(size, input.name, budget);
    });
  } catch (const std::ios_base::failure&) {
    const std::string name(schemes[static_cast<std::size_t>(compression)].name);
    throw InputError({input.name}, "the " + name + " stream is truncated or damaged");
  }
}

std::string compressed(std::string_view text, Compression compression) {
  io::filtering_istreambuf filters;
  if (compression == Compression::gzip) filters.push(io::gzip_compressor(), chunk);
  if (compression == Compression::xz) filters.push(io::lzma_compressor(io::lzma::best_speed), chunk);
  if (compression == Compression::bzip2) filters.push(io::bzip2_compressor(), chunk);
  return filtered(filters, text, [](std::size_t) {});
}

}  // namespace bayesat
