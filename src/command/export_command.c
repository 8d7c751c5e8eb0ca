#include "base/error.h"
#include "command/commands.h"
#include "command/offers.h"
#include "report/workbook/workbook.h"

exit_status run_export(invocation *call)
{
    const char *option = argument_text(&call->args, FLAG_OUTPUT);
    const char *operand = call->args.operand_count > 0 ? call->args.operands[0] : NULL;
    const char *path = option == NULL ? operand : (operand == NULL ? option : NULL);

    commit_request offers;
    book_request asked = {.how = {.draws = DRAWS_UNTIL_SETTLED, .hooks = call->hooks},
                          .offers = &offers};
    if (!check_workbook_name(path != NULL ? path : "", &call->err) ||
        !read_simulation(&call->args, &asked.how, &call->err) ||
        !read_commit_request(&call->args, &offers, &call->err) ||
        !(offers.count <= BOOK_OFFER_COUNT ||
          fail(&call->err, "--offer: a workbook has room for %d offers", BOOK_OFFER_COUNT))) {
        return EXIT_BAD_COMMAND_LINE;
    }
    save_permit permit;
    const bool ok = permit_workbook(call, path, &permit) &&
                    workbook_export(call->source, &permit, &asked, &call->err);
    if (ok) {
        report_written(call->doc, path);
    }
    return exit_for(ok);
}
