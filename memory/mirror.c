#include "memory/mirror.h"

#include "memory/units.h"

#include <fcntl.h>
#include <glib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { ENTRIES_PER_READ = 2048, PRESENT_BIT = 63 };

#define MAX_MIRROR_BYTES (UINT64_C(3) << 40)

/* There is room to align the mapping, and to leave a gap after it. */
static uint64_t reserved_bytes(const struct mirror *mirror)
{
    return mirror->bytes + 2 * MIRROR_WINDOW_BYTES;
}

static void *reserve(void *at, uint64_t bytes)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at ? MAP_FIXED : 0);
    void *reserved = mmap(at, bytes, PROT_NONE, flags, -1, 0);
    return reserved == MAP_FAILED ? NULL : reserved;
}

static uint8_t *map(void *at, uint64_t bytes, int file)
{
    void *data =
        mmap(at, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | (at ? MAP_FIXED : 0), file, 0);
    if (data == MAP_FAILED)
        return NULL;
    madvise(data, bytes, MADV_NOHUGEPAGE); /* one touch of a huge page would stand for too much */
    return data;
}

uint64_t mirror_page_bytes(void)
{
    return (uint64_t)getpagesize();
}

struct mirror *mirror_create(uint64_t bytes)
{
    int file = bytes <= MAX_MIRROR_BYTES ? memfd_create("ptosim", MFD_CLOEXEC) : -1;
    if (file < 0)
        return NULL;
    struct mirror *mirror = g_new0(struct mirror, 1);
    mirror->bytes = in_whole_units(bytes, mirror_page_bytes());
    if (ftruncate(file, (off_t)mirror->bytes) == 0)
        mirror->reserved = reserve(NULL, reserved_bytes(mirror));
    if (mirror->reserved) {
        uintptr_t aligned = in_whole_units((uintptr_t)mirror->reserved, MIRROR_WINDOW_BYTES);
        mirror->program = map((void *)aligned, mirror->bytes, file);
        mirror->own = map(NULL, mirror->bytes, file);
    }
    close(file);
    if (!mirror->program || !mirror->own)
        g_clear_pointer(&mirror, mirror_destroy);
    return mirror;
}

void mirror_release(struct mirror *mirror)
{
    reserve(mirror->program, mirror->bytes);
    munmap(g_steal_pointer(&mirror->own), mirror->bytes);
}

void mirror_destroy(struct mirror *mirror)
{
    if (mirror->own)
        munmap(mirror->own, mirror->bytes);
    if (mirror->reserved)
        munmap(mirror->reserved, reserved_bytes(mirror));
    g_free(mirror);
}

static bool is_present(uint64_t entry)
{
    return entry >> PRESENT_BIT;
}

/* Unmapping the pages keeps their bytes, and makes the next touch show again. */
static bool take_batch(struct mirror *mirror, int page_map, uint64_t start, uint64_t pages,
                       void (*visit)(uint64_t offset, void *context), void *context)
{
    uint64_t entries[ENTRIES_PER_READ], page_bytes = mirror_page_bytes(), any = 0;
    off_t place = (off_t)((uintptr_t)(mirror->program + start) / page_bytes * sizeof *entries);
    if (pread(page_map, entries, pages * sizeof *entries, place) !=
        (ssize_t)(pages * sizeof *entries))
        return false;
    for (uint64_t i = 0; i < pages; i++)
        any |= entries[i];
    if (!is_present(any))
        return true;
    if (madvise(mirror->program + start, pages * page_bytes, MADV_DONTNEED) != 0)
        return false;
    for (uint64_t i = 0; i < pages; i++)
        if (is_present(entries[i]))
            visit(start + i * page_bytes, context);
    return true;
}

bool mirror_take_touches(struct mirror *mirror, uint64_t start, uint64_t end,
                         void (*visit)(uint64_t offset, void *context), void *context)
{
    int page_map = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    if (page_map < 0)
        return false;
    uint64_t page_bytes = mirror_page_bytes();
    start -= start % MIRROR_WINDOW_BYTES;
    end = MIN((uint64_t)in_whole_units(end, MIRROR_WINDOW_BYTES), mirror->bytes);
    bool told = true;
    for (; told && start < end; start += ENTRIES_PER_READ * page_bytes)
        told = take_batch(mirror, page_map, start,
                          MIN((end - start) / page_bytes, ENTRIES_PER_READ), visit, context);
    close(page_map);
    return told;
}

uint64_t mirror_touch_epoch(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (uint64_t)(usage.ru_minflt + usage.ru_majflt);
}
