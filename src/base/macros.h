#ifndef BASE_MACROS_H
#define BASE_MACROS_H

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define VPRINTF_LIKE(format_index) __attribute__((format(printf, format_index, 0)))

/* The loader picks the widest vectors that the processor has; ThreadSanitizer starts too late for
 * that. GCC exports such a function whatever its visibility, so make it static. */
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#define WIDEST_VECTORS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WIDEST_VECTORS
#endif

#endif
