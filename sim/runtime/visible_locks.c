/* GLib's locks are made of futexes, which ThreadSanitizer cannot see. In a build with it, these
 * stand in front of GLib's functions and tell it what each one orders. */
#include <glib.h>

#ifdef __has_feature
#if __has_feature(thread_sanitizer) && !defined(__SANITIZE_THREAD__)
#define __SANITIZE_THREAD__ 1
#endif
#endif

#ifdef __SANITIZE_THREAD__
#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>

#define IN_GLIB(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

void g_mutex_lock(GMutex *mutex)
{
    IN_GLIB(g_mutex_lock)(mutex);
    __tsan_acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex)
{
    __tsan_release(mutex);
    IN_GLIB(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *condition, GMutex *mutex)
{
    __tsan_release(mutex);
    IN_GLIB(g_cond_wait)(condition, mutex);
    __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond *condition, GMutex *mutex, gint64 end_time)
{
    __tsan_release(mutex);
    gboolean signalled = IN_GLIB(g_cond_wait_until)(condition, mutex, end_time);
    __tsan_acquire(mutex);
    return signalled;
}

gboolean(g_once_init_enter)(volatile void *location)
{
    gboolean first = IN_GLIB(g_once_init_enter)(location);
    __tsan_acquire((void *)location);
    return first;
}

void(g_once_init_leave)(volatile void *location, gsize result)
{
    __tsan_release((void *)location);
    IN_GLIB(g_once_init_leave)(location, result);
}
#endif
