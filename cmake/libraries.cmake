# Every library comes from the system's packages. An installed bayesat reads this file too.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmpxx)
pkg_check_modules(DEFLATE REQUIRED IMPORTED_TARGET libdeflate)
find_package(Boost REQUIRED CONFIG COMPONENTS iostreams program_options)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(TBB REQUIRED)

# MiniSat ships neither a CMake nor a pkg-config file.
find_path(MINISAT_INCLUDE_DIR minisat/core/Solver.h REQUIRED)
find_library(MINISAT_LIBRARY minisat REQUIRED)
add_library(minisat UNKNOWN IMPORTED)
set_target_properties(minisat PROPERTIES
  IMPORTED_LOCATION ${MINISAT_LIBRARY}
  INTERFACE_INCLUDE_DIRECTORIES ${MINISAT_INCLUDE_DIR})

# Kernels use Highway's headers only (see src/base/kernel_choice.hpp).
add_library(highway INTERFACE IMPORTED)
target_link_libraries(highway INTERFACE hwy::hwy)
