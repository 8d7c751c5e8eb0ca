#ifndef BASE_ORDER_H
#define BASE_ORDER_H

#include <stddef.h>
#include <string.h>

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

/* For sorting by several keys: the first comparison that is no tie. */
static inline int first_order(const int *orders, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (orders[i] != 0) {
            return orders[i];
        }
    }
    return 0;
}

/* NULL comes last. */
static inline int text_order(const char *a, const char *b)
{
    return a == NULL || b == NULL ? (a == NULL) - (b == NULL) : strcmp(a, b);
}

#endif
