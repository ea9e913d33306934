file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(playout-manual ${sources})
target_link_libraries(playout-manual PRIVATE playout_commands)

# Fills in a frame of this folder, and installs the result.
function(playout_fill_frame part frame name folder)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_command(OUTPUT ${output}
    COMMAND playout-manual ${part} ${CMAKE_CURRENT_SOURCE_DIR}/${frame} ${output}
    DEPENDS playout-manual ${frame} VERBATIM)
  add_custom_target(manual_${name} ALL DEPENDS ${output})
  install(FILES ${output} DESTINATION ${folder})
endfunction()

playout_fill_frame(man frame.1 playout.1 ${CMAKE_INSTALL_MANDIR}/man1)
playout_fill_frame(completion frame.bash playout ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
playout_fill_frame(completion frame.zsh _playout ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
