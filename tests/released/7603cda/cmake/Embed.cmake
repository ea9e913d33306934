# Sets VARIABLE to the file's bytes as C characters, each followed by a comma.
function(playout_read_bytes input variable)
  file(READ ${input} bytes HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  set(${variable} "${bytes}" PARENT_SCOPE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${input})
endfunction()

# Writes OUTPUT, a C file with each input as `const char PREFIX<stem>_<extension>[]`.
function(playout_embed output prefix)
  set(content "")
  foreach(input ${ARGN})
    get_filename_component(name ${input} NAME)
    string(MAKE_C_IDENTIFIER ${prefix}${name} name)
    playout_read_bytes(${input} bytes)
    string(APPEND content "const char ${name}[] = {${bytes}0};\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT "@content@")
endfunction()

# Writes OUTPUT, a C file that defines ARRAY ("TYPE NAME", declared in HEADER) with
# {name, bytes, size} for each file of FOLDER, and a zeroed last item.
function(playout_embed_folder output header array folder)
  file(GLOB names CONFIGURE_DEPENDS LIST_DIRECTORIES false RELATIVE ${folder} ${folder}/*)
  set(content "#include \"${header}\"\nconst ${array}[] = {\n")
  foreach(name ${names})
    playout_read_bytes(${folder}/${name} bytes)
    file(SIZE ${folder}/${name} size)
    string(APPEND content "{\"${name}\", (const char[]){${bytes}0}, ${size}},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT "@content@{0}};\n")
endfunction()
