#include "bayesat/formats/files/compression.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <boost/iostreams/device/array.hpp>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filter/lzma.hpp>
#include <boost/iostreams/filtering_streambuf.hpp>
#include <memory>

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

/// The usual gzip file is one small member, whose last four bytes give its size. libdeflate undoes that in
/// one call, several times faster than a stream, but cannot be stopped midway.
std::optional<std::string> gunzipped_at_once(std::string_view bytes, const Budget& budget) {
  constexpr std::size_t size_bytes = 4, best_ratio = 1032, largest = std::size_t{1} << 27;
  if (bytes.size() < size_bytes) return std::nullopt;
  std::size_t size = 0;
  for (std::size_t i = 1; i <= size_bytes; ++i)
    size = size << 8 | static_cast<unsigned char>(bytes[bytes.size() - i]);
  if (size > std::min({largest, best_ratio * bytes.size(), budget.memory() / 4})) return std::nullopt;
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  std::string text = with_room_for(size);
  text.resize(size);
  std::size_t consumed = 0;
  const libdeflate_result result = libdeflate_gzip_decompress_ex(
      decompressor.get(), bytes.data(), bytes.size(), text.data(), size, &consumed, nullptr);
  if (result != LIBDEFLATE_SUCCESS || consumed != bytes.size()) return std::nullopt;
  return text;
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
  if (compression == Compression::gzip) {
    if (auto text = gunzipped_at_once(input.text, budget)) return std::move(*text);
  }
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
