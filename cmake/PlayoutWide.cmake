# playout_add_wide(NAME LANE_BITS 16|32 SOURCES ... [LIBRARIES ...] [OUTPUT variable])
#
# Compiles the sources once for each instruction set. Each build defines one object called PO_ENTRY,
# and `const po_builds NAME` lists them. OUTPUT receives what to add to a target's sources.

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(playout_native_isas avx512 avx2 sse2)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(playout_native_isas neon)
endif()
set(PLAYOUT_ISAS "${playout_native_isas}" CACHE STRING "Instruction sets to build beside one lane")
# A preset names sets of both architectures; those of the other one are dropped.
if("neon" IN_LIST playout_native_isas)
  list(REMOVE_ITEM PLAYOUT_ISAS avx512 avx2 sse2)
else()
  list(REMOVE_ITEM PLAYOUT_ISAS neon)
endif()

function(playout_compile_for target isa)
  set(flags_avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
  set(flags_avx512 ${flags_avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  # Only on x86: for Arm, gcc 12's vectorizer crashes on some of this code at -O3.
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O3>)
    # Else gcc builds a constant vector from an integer, in three instructions, wherever a loop is
    # short of registers. This makes it an operand in memory.
    target_compile_options(${target} PRIVATE
      $<$<C_COMPILER_ID:GNU>:-mtune-ctrl=^inter_unit_moves_to_vec>)
  endif()
  # Idle lanes hold anything, so their arithmetic must wrap.
  target_compile_options(${target} PRIVATE ${flags_${isa}} -fwrapv -fno-math-errno
                                           ${PLAYOUT_HOT_OPTIONS})
endfunction()

function(playout_add_wide name)
  cmake_parse_arguments(PARSE_ARGV 1 wide "" "LANE_BITS;OUTPUT" "SOURCES;LIBRARIES")
  set(outputs "")
  set(declarations "")
  set(entries "")
  foreach(isa scalar ${PLAYOUT_ISAS})
    string(TOUPPER ${isa} ISA)
    set(build ${name}_${isa})
    add_library(${build} OBJECT ${wide_SOURCES})
    playout_compile_for(${build} ${isa})
    target_link_libraries(${build} PRIVATE ${wide_LIBRARIES})
    target_compile_definitions(${build} PRIVATE
      PO_BUILD_${ISA} PO_LANE_BITS=${wide_LANE_BITS} PO_ENTRY=${build})
    if(TARGET playout_intrinsics_${isa})
      target_precompile_headers(${build} REUSE_FROM playout_intrinsics_${isa})
    endif()

    # Joined and stripped to one global symbol, or same-named functions of two builds would collide.
    # The compiler calls the linker: beside clang, CMAKE_LINKER is lld, which lacks the option.
    set(joined ${CMAKE_CURRENT_BINARY_DIR}/${build}.o)
    add_custom_command(OUTPUT ${joined}
      COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -Wl,--force-group-allocation -o ${joined}
              $<TARGET_OBJECTS:${build}>
      COMMAND ${CMAKE_OBJCOPY} --keep-global-symbol=${build} ${joined}
      DEPENDS ${build} $<TARGET_OBJECTS:${build}>
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND outputs ${joined})
    string(APPEND declarations "extern const char ${build}[];\n")
    string(APPEND entries "[PO_ISA_${ISA}] = ${build}, ")
  endforeach()

  set(list_file ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
  file(CONFIGURE OUTPUT ${list_file} @ONLY CONTENT "#include <playout/isa.h>
@declarations@const po_builds @name@ = {PO_INTERFACE_VERSION, {@entries@}};\n")
  set(${wide_OUTPUT} ${${wide_OUTPUT}} ${outputs} ${list_file} PARENT_SCOPE)
endfunction()
