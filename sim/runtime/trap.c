#include "sim/runtime/trap.h"

#include "sim/runtime/core.h"
#include "sim/runtime/crash.h"
#include "sim/runtime/fiber.h"

#include <stdlib.h>

enum { HANDLER_STACK_BYTES = 128 << 10 };

static const int trapped[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGNAL_OF_WATCHDOG};

static struct sigaction earlier[NSIG];
static trap_filter *_Atomic filter;
static GMutex lock;
static int users;

static _Noreturn void end_kernel(struct core *core, int signal, const void *address)
{
    core->fatal_signal = signal;
    core->fatal_address = address;
    fiber_leave(core->fiber);
}

static void pass_on(int signal, siginfo_t *info, void *context)
{
    const struct sigaction *handler = &earlier[signal];
    if (handler->sa_flags & SA_SIGINFO) {
        handler->sa_sigaction(signal, info, context);
    } else if (handler->sa_handler != SIG_DFL && handler->sa_handler != SIG_IGN) {
        handler->sa_handler(signal);
    } else {
        sigaction(signal, handler, NULL);
        raise(signal);
    }
}

static void handle(int signal, siginfo_t *info, void *context)
{
    struct core *core = running_core;
    trap_filter *first = filter;
    bool is_memory = signal == SIGSEGV || signal == SIGBUS;
    if (is_memory && first && first(info, context, core != NULL))
        return;
    if (signal == SIGNAL_OF_WATCHDOG && info->si_code == SI_TKILL) {
        if (core && watchdog_has_expired(&core->machine->watchdog))
            end_kernel(core, signal, NULL);
        return;
    }
    if (core && signal != SIGNAL_OF_WATCHDOG)
        end_kernel(core, signal, is_memory ? info->si_addr : NULL);
    pass_on(signal, info, context);
}

static void catch_exit(void)
{
    if (!running_core)
        return;
    atexit(catch_exit);
    end_kernel(running_core, SIGNAL_OF_EXIT, NULL);
}

void trap_set_filter(trap_filter *new_filter)
{
    filter = new_filter;
}

void traps_install(int threads)
{
    static int exit_catchers;
    struct sigaction action = {.sa_sigaction = handle,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    g_mutex_lock(&lock);
    for (size_t i = 0; users == 0 && i < G_N_ELEMENTS(trapped); i++)
        sigaction(trapped[i], &action, &earlier[trapped[i]]);
    users++;
    /* exit takes a handler off its list to run it, and all threads may be in there at once. */
    while (exit_catchers < users * threads && atexit(catch_exit) == 0)
        exit_catchers++;
    g_mutex_unlock(&lock);
}

void traps_remove(void)
{
    g_mutex_lock(&lock);
    users--;
    for (size_t i = 0; users == 0 && i < G_N_ELEMENTS(trapped); i++) {
        /* A handler that the program has put in since stays. */
        struct sigaction present;
        sigaction(trapped[i], NULL, &present);
        if (present.sa_sigaction == handle)
            sigaction(trapped[i], &earlier[trapped[i]], NULL);
    }
    g_mutex_unlock(&lock);
}

static void drop_handler_stack(void *stack)
{
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    g_free(stack);
}

void trap_prepare_thread(void)
{
    static GPrivate own_stack = G_PRIVATE_INIT(drop_handler_stack);
    static _Thread_local bool prepared;
    stack_t stack;
    if (prepared)
        return;
    prepared = true;
    if (sigaltstack(NULL, &stack) == 0 && !(stack.ss_flags & SS_DISABLE))
        return;
    stack = (stack_t){.ss_sp = g_malloc(HANDLER_STACK_BYTES), .ss_size = HANDLER_STACK_BYTES};
    g_private_set(&own_stack, stack.ss_sp);
    sigaltstack(&stack, NULL);
}
