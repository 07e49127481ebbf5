# A project outside bayesat, which scripts/test-installation builds against an installed copy.
cmake_minimum_required(VERSION 3.22)
project(outside LANGUAGES CXX)

find_package(bayesat 0.1 REQUIRED)
add_executable(verify verify.cpp)
target_link_libraries(verify PRIVATE bayesat::bayesat)
