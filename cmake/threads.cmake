# ThreadSanitizer sees nothing that happens inside the system's oneTBB and GMP. It would miss the order that
# the one imposes and the writes that the other makes, so this build replaces the one and watches the other.
set_source_files_properties(src/base/workers.cpp PROPERTIES HEADER_FILE_ONLY ON)

find_file(GMP_HEADER gmp.h REQUIRED)
file(READ ${GMP_HEADER} gmp_text)
string(REGEX MATCHALL "__gmp[zq]_[a-z0-9_]+" gmp_functions "${gmp_text}")
list(REMOVE_DUPLICATES gmp_functions)
list(TRANSFORM gmp_functions REPLACE ".+" "#define \\0(...) ::bayesat::watched(\\0, __VA_ARGS__)\n")
list(JOIN gmp_functions "" gmp_calls)
file(CONFIGURE OUTPUT gmp_calls.hpp CONTENT "#include \"${PROJECT_SOURCE_DIR}/tests/threads/watch_gmp.hpp\"\n@gmp_calls@" @ONLY)
add_compile_options(-include ${PROJECT_BINARY_DIR}/gmp_calls.hpp)
