# bayesat_folder(PATH [COLD] [USES folder...] [LIBRARIES target...])
#
# Makes the sources under PATH the library bayesat_NAME, where NAME is the last part of PATH. Its headers are
# included as "bayesat/NAME/...", through an include root that holds that one folder. The source tree is on no
# include path, so including a folder that is not among USES fails to compile.
#
# COLD marks a folder without inner loops. It gets fewer optimisations, and so compiles a third sooner.
function(bayesat_folder path)
  cmake_parse_arguments(PARSE_ARGV 1 folder "COLD" "" "USES;LIBRARIES")
  get_filename_component(name ${path} NAME)
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root}/bayesat)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${path} ${root}/bayesat/${name} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${path}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main.cpp$")
  list(TRANSFORM folder_USES PREPEND bayesat_)
  if(sources)
    add_library(bayesat_${name} STATIC ${sources})
    if(folder_COLD AND NOT BAYESAT_SANITIZE)
      target_compile_options(bayesat_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
    endif()
    set(scope PUBLIC)
  else()
    add_library(bayesat_${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_include_directories(bayesat_${name} ${scope} $<BUILD_INTERFACE:${root}>)
  target_link_libraries(bayesat_${name} ${scope} ${folder_USES} ${folder_LIBRARIES})
  set_property(GLOBAL APPEND PROPERTY BAYESAT_FOLDERS ${path})
endfunction()
