#include "sim/runtime/fiber.h"

#include <fenv.h>
#include <glib.h>
#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

/* The sanitizers must hear of each change of stack. These are NULL unless one is linked in. */
#define WEAK __attribute__((weak, visibility("default")))
/* NOLINTBEGIN(bugprone-reserved-identifier) */
WEAK void __sanitizer_start_switch_fiber(void **fake_stack, const void *bottom, size_t bytes);
WEAK void __sanitizer_finish_switch_fiber(void *fake_stack, const void **bottom, size_t *bytes);
WEAK void __asan_unpoison_memory_region(const volatile void *start, size_t bytes);
WEAK void *__tsan_get_current_fiber(void);
WEAK void *__tsan_create_fiber(unsigned flags);
WEAK void __tsan_destroy_fiber(void *fiber);
WEAK void __tsan_switch_to_fiber(void *fiber, unsigned flags);
/* NOLINTEND(bugprone-reserved-identifier) */

/* As large as the stack, so that a large frame cannot step over it. */
enum { GUARD_BYTES = FIBER_STACK_BYTES };

struct side {
    ucontext_t context;
    const void *stack;
    size_t stack_bytes;
    void *tsan;
};

struct fiber {
    struct side own, caller;
    uint8_t *mapping;
    void (*function)(void);
};

/* makecontext passes no pointers. */
static _Thread_local struct fiber *resumed __attribute__((tls_model("initial-exec")));

struct fiber *fiber_create(void)
{
    uint8_t *mapping = mmap(NULL, GUARD_BYTES + FIBER_STACK_BYTES, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    mprotect(mapping, GUARD_BYTES, PROT_NONE);
    struct fiber *fiber = g_new0(struct fiber, 1);
    fiber->mapping = mapping;
    fiber->own.stack = mapping + GUARD_BYTES;
    fiber->own.stack_bytes = FIBER_STACK_BYTES;
    return fiber;
}

static void forget_frames(struct fiber *fiber)
{
    if (__asan_unpoison_memory_region)
        __asan_unpoison_memory_region(fiber->own.stack, FIBER_STACK_BYTES);
    if (fiber->own.tsan)
        __tsan_destroy_fiber(fiber->own.tsan);
}

void fiber_destroy(struct fiber *fiber)
{
    forget_frames(fiber);
    munmap(fiber->mapping, GUARD_BYTES + FIBER_STACK_BYTES);
    g_free(fiber);
}

static void announce_switch(const struct side *to, void **fake_stack)
{
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(fake_stack, to->stack, to->stack_bytes);
    if (__tsan_switch_to_fiber)
        __tsan_switch_to_fiber(to->tsan, 0);
}

static void arrive_from(struct side *from, void *fake_stack)
{
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(fake_stack, &from->stack, &from->stack_bytes);
}

static void switch_sides(struct side *from, struct side *to)
{
    void *fake_stack = NULL;
    announce_switch(to, &fake_stack);
    swapcontext(&from->context, &to->context);
    arrive_from(to, fake_stack);
}

static void start(void)
{
    struct fiber *fiber = resumed;
    arrive_from(&fiber->caller, NULL);
    /* A host program built with -ffast-math flushes subnormals. */
    fesetenv(FE_DFL_ENV);
    fiber->function();
}

void fiber_reset(struct fiber *fiber, void (*function)(void))
{
    forget_frames(fiber);
    fiber->own.tsan = __tsan_create_fiber ? __tsan_create_fiber(0) : NULL;
    fiber->function = function;
    getcontext(&fiber->own.context);
    fiber->own.context.uc_stack =
        (stack_t){.ss_sp = fiber->mapping + GUARD_BYTES, .ss_size = FIBER_STACK_BYTES};
    fiber->own.context.uc_link = NULL;
    makecontext(&fiber->own.context, start, 0);
}

void fiber_resume(struct fiber *fiber)
{
    resumed = fiber;
    fiber->caller.tsan = __tsan_get_current_fiber ? __tsan_get_current_fiber() : NULL;
    switch_sides(&fiber->caller, &fiber->own);
}

bool fiber_overflowed(const struct fiber *fiber, const void *address)
{
    return (uintptr_t)address - (uintptr_t)fiber->mapping < GUARD_BYTES;
}

void fiber_pause(struct fiber *fiber)
{
    switch_sides(&fiber->own, &fiber->caller);
}

void fiber_leave(struct fiber *fiber)
{
    announce_switch(&fiber->caller, NULL);
    setcontext(&fiber->caller.context);
    __builtin_unreachable();
}
