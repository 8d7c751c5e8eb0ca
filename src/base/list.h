/* A growing array of any type. A zeroed list is empty; free its `items`. */
#ifndef BASE_LIST_H
#define BASE_LIST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

#define list_item_size(list) sizeof(__typeof__(*(list)->items))

/* Makes room for `more` items, which moves those there. False when memory runs out. */
#define list_reserve(list, more)                                                                   \
    ((list)->capacity - (list)->count >= (more) ||                                                 \
     list_grow(&(list)->items, &(list)->capacity, (list)->count + (more), list_item_size(list)))
#define list_add(list, ...)                                                                        \
    (list_reserve(list, 1) && ((list)->items[(list)->count++] = (__VA_ARGS__), true))
/* qsort() takes no NULL, not even with nothing to sort. */
#define list_sort(list, compare)                                                                   \
    ((list)->count > 1 ? qsort((list)->items, (list)->count, list_item_size(list), compare)        \
                       : (void)0)

bool list_grow(void *items_pointer, size_t *capacity, size_t wanted, size_t item_size);

#endif
