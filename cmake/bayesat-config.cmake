# Installed for find_package(bayesat), which gives the target bayesat::bayesat.
if(NOT TARGET bayesat::bayesat)
  include(${CMAKE_CURRENT_LIST_DIR}/libraries.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/targets.cmake)
endif()
