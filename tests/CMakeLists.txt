find_package(Catch2 REQUIRED)

# Tests spend their time in the libraries, so their own code is compiled for a quick build.
add_compile_options(-O0)

bayesat_folder(tests/support USES formula network LIBRARIES Catch2::Catch2)
target_compile_definitions(bayesat_support PRIVATE BAYESAT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# One program for each tested folder, at the same path under tests/.
function(bayesat_test path)
  get_filename_component(name ${path} NAME)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${path}/*.cpp)
  if(NOT sources)
    message(FATAL_ERROR "tests/${path} holds no tests")
  endif()
  list(TRANSFORM ARGN PREPEND bayesat_ OUTPUT_VARIABLE helpers)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE bayesat_${name} ${helpers} bayesat_support Catch2::Catch2WithMain)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

bayesat_test(src/base)
bayesat_test(src/number)
bayesat_test(src/generate enumerate plan)
bayesat_test(src/formats enumerate)
bayesat_test(reductions enumerate)
bayesat_test(solvers/plan)
bayesat_test(solvers/sat enumerate)
bayesat_test(solvers/enumerate)
bayesat_test(solvers/eliminate enumerate reductions)
bayesat_test(solvers/search enumerate)
bayesat_test(solvers/independence enumerate)
bayesat_test(solvers/sample questions formats)
bayesat_test(solvers/questions formats)
bayesat_test(solvers/choose enumerate generate)
bayesat_test(solvers/audit formats)
bayesat_test(solvers/lecture)
bayesat_test(solvers/cluster)
bayesat_test(apps/teaching)
bayesat_test(apps/cli)

# The command line is also tested as a process, and its watchdog on commands that ignore their limits.
add_executable(unruly apps/unruly.cpp)
target_link_libraries(unruly PRIVATE bayesat_cli)
add_dependencies(test_cli bayesat unruly)
set_source_files_properties(apps/cli/process.cpp PROPERTIES COMPILE_DEFINITIONS
  "BAYESAT_PROGRAM=\"$<TARGET_FILE:bayesat>\";BAYESAT_UNRULY=\"$<TARGET_FILE:unruly>\"")

# Sanitizers cannot start under a cap on address space, and an outside project is built without them.
if(NOT BAYESAT_SANITIZE)
  foreach(script limits outputs)
    add_test(NAME ${script} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/apps/${script} $<TARGET_FILE:bayesat>)
  endforeach()
  add_test(NAME installation COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installation/check ${PROJECT_BINARY_DIR})
  set_tests_properties(installation PROPERTIES ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
endif()

if(BAYESAT_SANITIZE STREQUAL thread)
  add_subdirectory(threads)
endif()

if(BAYESAT_PYTHON)
  add_test(NAME python COMMAND Python::Interpreter -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/apps/python)
  set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()

# One table of parsers serves a quick seeded fuzzer, and libFuzzer, which comes with clang.
file(GLOB fuzz_targets CONFIGURE_DEPENDS fuzz/targets/*.cpp)
add_library(fuzz_targets STATIC ${fuzz_targets})
target_link_libraries(fuzz_targets PUBLIC bayesat_cli bayesat_support)
add_executable(test_fuzz fuzz/mutation_test.cpp)
target_link_libraries(test_fuzz PRIVATE fuzz_targets Catch2::Catch2WithMain)
add_test(NAME fuzz COMMAND test_fuzz)
if(BAYESAT_SANITIZE MATCHES fuzzer-no-link)
  add_executable(fuzz fuzz/libfuzzer.cpp)
  target_link_libraries(fuzz PRIVATE fuzz_targets)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
