# The short run under ThreadSanitizer: the tests here, which have the label "threads".
set_directory_properties(PROPERTIES LABELS threads)
add_custom_target(threads_programs)
add_dependencies(threads_programs bayesat racy)

add_test(NAME workloads COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/workloads $<TARGET_FILE:bayesat>)

# The cases whose names have `word` in them. There must be some.
function(threads_in folder word)
  add_dependencies(threads_programs test_${folder})
  add_test(NAME threads_in_${folder} COMMAND test_${folder} *${word}*)
  set_tests_properties(threads_in_${folder} PROPERTIES FAIL_REGULAR_EXPRESSION "No tests ran")
endfunction()

threads_in(base workers)
threads_in(search thread)
threads_in(sample thread)
threads_in(questions thread)
threads_in(teaching thread)

# A check that has never failed proves nothing.
add_executable(racy racy.cpp)
target_link_libraries(racy PRIVATE bayesat_number)
foreach(race word integer rational)
  add_test(NAME race_on_${race}_is_seen COMMAND racy ${race})
  set_tests_properties(race_on_${race}_is_seen PROPERTIES PASS_REGULAR_EXPRESSION "ThreadSanitizer: data race")
endforeach()
