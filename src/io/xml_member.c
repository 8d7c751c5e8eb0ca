#include "io/xml_member.h"

#include <expat.h>
#include <string.h>

#include "base/error.h"

enum { PIECE_BYTES = 1U << 16U, MAX_MEMBER_GIB = 2, MAX_TEXT_BYTES = 1U << 20U, MAX_DEPTH = 64 };

typedef struct {
    XML_Parser parser;
    xml_handlers handlers;
    buffer text;
    size_t depth;
    size_t
        waiting_bytes; /* read since the last tag or text; expat scans them again for each piece */
    bool was_stopped;  /* by a handler */
} xml_walk;

static const char *local_name(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon != NULL ? colon + 1 : name;
}

const char *xml_attribute(const char **attributes, const char *name)
{
    while (*attributes != NULL && strcmp(local_name(*attributes), name) != 0) {
        attributes += 2;
    }
    return *attributes != NULL ? attributes[1] : "";
}

static void go_on_if(xml_walk *walk, bool is_handled, bool is_within_limits)
{
    walk->was_stopped = walk->was_stopped || !is_handled;
    walk->waiting_bytes = 0;
    if (!is_handled || !is_within_limits) {
        (void)XML_StopParser(walk->parser, XML_FALSE);
    }
}

static void on_open(void *context, const char *name, const char **attributes)
{
    xml_walk *walk = context;
    buffer_clear(&walk->text);
    go_on_if(walk, walk->handlers.open(walk->handlers.context, local_name(name), attributes),
             ++walk->depth <= MAX_DEPTH);
}

static void on_close(void *context, const char *name)
{
    xml_walk *walk = context;
    walk->depth--;
    go_on_if(walk,
             walk->was_stopped || walk->handlers.close == NULL ||
                 walk->handlers.close(walk->handlers.context, local_name(name),
                                      buffer_text(&walk->text)),
             true);
}

static void on_text(void *context, const char *text, int length)
{
    xml_walk *walk = context;
    buffer_add(&walk->text, text, (size_t)length);
    go_on_if(walk, true, walk->text.length <= MAX_TEXT_BYTES);
}

/* No workbook has one, and its entities could grow without bound. */
static void on_doctype(void *context, const char *name, const char *system_id,
                       const char *public_id, int has_subset)
{
    (void)name;
    (void)system_id;
    (void)public_id;
    (void)has_subset;
    go_on_if(context, true, false);
}

static bool parse(xml_walk *walk, zip_reader *member, tco_error *err)
{
    uint64_t all_bytes = 0;
    for (ptrdiff_t got = 1; got > 0;) {
        char *room = XML_GetBuffer(walk->parser, PIECE_BYTES);
        if (room == NULL || walk->text.failed) {
            return fail_memory(err);
        }
        got = zip_reader_read(member, room, PIECE_BYTES);
        walk->waiting_bytes += PIECE_BYTES;
        if (got < 0 || walk->waiting_bytes > MAX_TEXT_BYTES ||
            XML_ParseBuffer(walk->parser, (int)got, got == 0) != XML_STATUS_OK) {
            return !walk->was_stopped &&
                   fail(err, "the workbook is damaged; save it again as .xlsx");
        }
        all_bytes += (uint64_t)got;
        if (all_bytes >> 30U >= MAX_MEMBER_GIB) {
            return fail(err, "a sheet is larger than the limit of %d GiB; save it as CSV",
                        MAX_MEMBER_GIB);
        }
    }
    return !walk->text.failed || fail_memory(err);
}

bool xml_member_read(const zip_place *zip, const char *name, bool is_needed, xml_handlers handlers,
                     tco_error *err)
{
    archive_member member = {.zip = zip};
    if (!zip_find(zip, name, &member.number)) {
        return !is_needed ||
               fail(err,
                    "this is no workbook that tco can read; save it as .xlsx, with no password");
    }
    xml_walk walk = {XML_ParserCreate(NULL), handlers, .text = {0}};
    zip_reader *reader = walk.parser != NULL ? zip_reader_open(member) : NULL;
    bool ok = reader != NULL ||
              (walk.parser == NULL ? fail_memory(err)
                                   : fail(err, "the workbook is damaged or has a password"));
    if (ok) {
        XML_SetUserData(walk.parser, &walk);
        XML_SetElementHandler(walk.parser, on_open, on_close);
        XML_SetCharacterDataHandler(walk.parser, on_text);
        XML_SetStartDoctypeDeclHandler(walk.parser, on_doctype);
        ok = parse(&walk, reader, err);
        zip_reader_close(reader);
    }
    XML_ParserFree(walk.parser);
    buffer_free(&walk.text);
    return ok;
}
