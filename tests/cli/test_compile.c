#include "tests/cli/samples.h"

/* $CC is a script that counts its runs in the file `compiles`. */
#define RUN "PTOSIM_CACHE=cache CC='./counting cc' ptosim run case.yaml"

static void enter_printing_kernel(void)
{
    enter_new_folder();
    write_text("counting", "#!/bin/sh\nprintf x >> compiles\nexec \"$@\"\n");
    assert_status(shell("chmod +x counting"), 0);
    write_text("k.c", "%s",
               "#include <ptosim/kernel.h>\n"
               "#include <stdio.h>\n"
               "#include \"my $ #headers/outer.h\"\n"
               "#if __has_include(\"later.h\")\n"
               "#include \"later.h\"\n"
               "#endif\n"
               "PTO_KERNEL(k, PTO_VECTOR) { printf(\"value %d.\", INNER + MORE); }\n");
    write_text("my $ #headers/outer.h", "#include \"inner.h\"\n");
    write_text("my $ #headers/inner.h", "#define INNER 1\n");
    write_text("case.yaml", "source: k.c\ndefines: {MORE: 0}\n");
}

#define assert_run(line, printed, compiles) \
    do { \
        assert_contains(assert_status(shell(line), 0)->out, printed); \
        assert_int_equal(strlen(read_text("compiles")), compiles); \
    } while (0)

TEST(the_cache_is_never_stale)
{
    enter_printing_kernel();
    assert_run(RUN, "value 1.", 1);
    assert_run("touch k.c; " RUN, "value 1.", 1);
    /* The same size, and the same date. */
    assert_run(
        "cd my*; cp -p inner.h old; sed -i s/1/2/ inner.h; touch -r old inner.h; cd ..; " RUN,
        "value 2.", 2);
    assert_run(RUN " -DMORE=10", "value 12.", 3);
    assert_run(RUN, "value 2.", 3);
    write_text("later.h", "#undef INNER\n#define INNER 5\n");
    assert_run(RUN, "value 5.", 4);
    assert_run("echo >> counting; " RUN, "value 5.", 5);
    assert_run("for file in cache/compiled/*.so; do truncate -s 900 $file; done; " RUN, "value 5.",
               6);
}

TEST(a_header_saved_during_a_compile_is_compiled_again)
{
    enter_printing_kernel();
    write_text("counting", "#!/bin/sh\nprintf x >> compiles\n\"$@\"\nsed -i s/1/7/ my*/inner.h\n");
    assert_run(RUN, "value 1.", 1);
    assert_run(RUN, "value 7.", 2);
}

TEST(a_moved_ptosim_finds_its_headers_and_compiles_anew)
{
    enter_printing_kernel();
    assert_run(RUN, "value 1.", 1);
    assert_status(shell("mkdir -p 'a b/bin'; cp " PTOSIM_PATH " 'a b/bin'"), 0);
    assert_refused(shell("PATH=\"$PWD/a b/bin:$PATH\" " RUN), "a b/include/ptosim/kernel.h");
    assert_run("cp -rL " BUILD_DIR "/include 'a b'; PATH=\"$PWD/a b/bin:$PATH\" " RUN, "value 1.",
               2);
}

TEST(runs_share_a_private_cache)
{
    enter_printing_kernel();
    assert_string_equal(
        shell("for i in 1 2 3 4; do " RUN " & done | grep -o 'value 1' | wc -l")->out, "4\n");
    assert_string_equal(shell("stat -c %a cache/compiled")->out, "700\n");
    assert_refused(shell("chmod 777 cache/compiled; " RUN), "mode 700");
    assert_refused(shell("PTOSIM_CACHE=k.c ptosim run ."), "PTOSIM_CACHE names another place");
}

TEST(the_cache_drops_its_oldest_files)
{
    enter_printing_kernel();
    assert_status(shell("mkdir -m 700 -p cache/compiled; cd cache/compiled;"
                        "truncate -s 200M older old; touch -d '2 days ago' older;"
                        "touch -d '1 day ago' old"),
                  0);
    assert_run(RUN, "value 1.", 1);
    assert_true(file_exists("cache/compiled/old"));
    assert_false(file_exists("cache/compiled/older"));
}

TEST(nothing_in_a_case_becomes_an_option)
{
    enter_new_folder();
    write_text("-okernel.c", "#include <ptosim/kernel.h>\n"
                             "#include <stdio.h>\n"
                             "PTO_KERNEL(k, PTO_VECTOR) { puts(TEXT); }\n");
    write_text("case.yaml", "source: -okernel.c\ndefines: {TEXT: '\"a -o b; $(touch c) @d\"'}\n");
    assert_contains(assert_status(ptosim("run", "."), 0)->out, "a -o b; $(touch c) @d\n");
    assert_string_equal(shell("ls | wc -l")->out, "2\n");
    write_text("@k.c", "int x;");
    write_text("case.yaml", "source: '@k.c'");
    assert_refused(ptosim("run", "."), "may not start with @");
}

TEST(compile_errors_and_warnings_name_their_lines)
{
    enter_sample();
    assert_refused(ptosim("run", ".", "-DFIRST=TMULZ(tile)"), "scale.c:14:");
    assert_refused(ptosim("run", ".", "-DFIRST=void gone(void); gone()"), "undefined symbol: gone");
    for (int run = 0; run < 2; run++)
        assert_contains(assert_status(ptosim("run", ".", "-DFIRST=int idle"), 0)->err, "idle");
    assert_refused(shell("CC=no-such-compiler ptosim run ."), "cannot start the C compiler");
    assert_refused(shell("CC='cc \"' ptosim run ."), "cannot read $CC");
}

TEST(a_kernels_own_arithmetic_is_not_fused)
{
    enter_new_folder();
    /* The exact square has a last term of 2^-60, which only a fused multiply-add keeps. */
    write_text("k.c", "%s",
               "#include <ptosim/kernel.h>\n"
               "#include <stdio.h>\n"
               "PTO_KERNEL(k, PTO_VECTOR, (double, a)) {\n"
               "    printf(\"left %g.\", (1 + a) * (1 + a) - (1 + 2 * a));\n"
               "}\n");
    write_text("case.yaml", "source: k.c\nargs: {a: %.17g}\n", 0x1p-30);
    assert_contains(shell("CC=\"${CC:-cc} -march=native -O2\" ptosim run .")->out, "left 0.");
}

TEST(the_compiler_takes_as_many_defines_as_a_case_may_have)
{
    enter_sample();
    /* 1,024 of the form D1000=___, each 64 bytes long. */
    g_autoptr(GString) defines = g_string_new("defines:");
    for (int i = 0; i < 1024; i++)
        g_string_append_printf(defines, "\n  D%d: x%057d", 1000 + i, 0);
    write_case("", defines->str);
    assert_status(ptosim("run", "."), 0);
    write_case("", g_string_append_c(defines, '0')->str);
    assert_refused(ptosim("run", "."), "of 64 KiB together");
}
