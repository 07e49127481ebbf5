# A unity build without the tests is made once, by someone who is waiting for the program. Most of a small file's
# time goes on the standard headers and their templates. So each folder is compiled as one file, and those headers
# are compiled once for all. Developers get smaller batches, which are quicker to rebuild.
add_library(bayesat_headers OBJECT cmake/empty.cpp)
target_link_libraries(bayesat_headers PRIVATE fmt::fmt PkgConfig::GMP)
target_precompile_headers(bayesat_headers PRIVATE
  <algorithm> <array> <atomic> <charconv> <cmath> <deque> <filesystem> <functional> <map> <memory> <mutex> <numeric>
  <optional> <ranges> <set> <span> <string> <unordered_map> <variant> <vector> <fmt/core.h> <gmpxx.h>)

get_property(folders GLOBAL PROPERTY BAYESAT_FOLDERS)
foreach(path IN LISTS folders)
  get_filename_component(name ${path} NAME)
  set_target_properties(bayesat_${name} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  if(NOT name STREQUAL checker)  # It stands on GMP alone.
    target_precompile_headers(bayesat_${name} REUSE_FROM bayesat_headers)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # By default the compiler collects its garbage from 128 MB on, which takes a tenth of its time.
    target_compile_options(bayesat_${name} PRIVATE --param=ggc-min-heapsize=600000)
  endif()
endforeach()
