/* Text files that the build puts into the program, with ptosim_embed in cmake/generate.cmake. */
#ifndef SIM_FILES_EMBEDDED_H
#define SIM_FILES_EMBEDDED_H

/* A list of these ends with a NULL name. */
struct embedded_file {
    const char *name;
    const char *text;
};

extern const struct embedded_file embedded_device_files[];

#define EMBED_TEXT(symbol, path) \
    __asm__(".pushsection .rodata\n" #symbol ": .incbin \"" path "\"\n.byte 0\n.popsection"); \
    extern const char symbol[] __attribute__((visibility("hidden")))

#endif
