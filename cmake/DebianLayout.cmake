# CPack runs this on the staged files. Under /usr, Debian has its own place for zsh's completions,
# and compresses man pages.
set(share ${CPACK_TEMPORARY_INSTALL_DIRECTORY}/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
execute_process(COMMAND gzip -9n ${share}/man/man1/playout.1 COMMAND_ERROR_IS_FATAL ANY)
