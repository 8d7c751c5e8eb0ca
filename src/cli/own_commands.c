#include "cli/own_commands.h"

/* clang-format off */
static const command rows[] = {
    {"repl", AT_SHELL | OPENS_SCENARIOS, OFFER_FILES, "[FILE]", 0, 1, FLAGS_OF_ANY_COMMAND | FLAG(COLOR) | FLAG(NOTES) | FLAG(PRICING) | FLAG(CURRENCY) | FLAG(RATE) | FLAG(SET), run_repl,
     "change a scenario and see the answer at once",
     "Open FILE, or the TPC-DS example, at a prompt. `tco` alone on a terminal does the same. "
     "Commands that are piped in run as a quiet script, which stops at the first error.",
     EXAMPLES("tco repl etl.json",
              "printf 'set workers 12\\nsave\\n' | tco repl etl.json")},
    {"list", IN_REPL, OFFER_NOTHING, "", 0, 0, FLAG(HELP) | FLAG(TOP), run_list,
     "list the workloads, the dearest first", "List the workloads with their machines, runs and monthly cost, the dearest first.",
     EXAMPLES("list", "list --top 0")},
    {"get", IN_REPL, OFFER_PATHS, "[PATH]", 0, 1, FLAG(HELP), run_get,
     "show a value, a workload or the whole scenario",
     "Show the value at PATH and where it comes from. A group, such as discounts or "
     "a workload's name, shows all that it holds. Without a PATH, show the scenario as `save` would "
     "write it.",
     EXAMPLES("get nodes", "get prices.usd_per_dbu.jobs", "get tpcds")},
    {"set", IN_REPL | TAKES_LINE, OFFER_PATHS, "PATH VALUE | PATH=VALUE...", 0, 0, FLAG(HELP), run_set,
     "change a value, and see the new answer",
     "Change a value; the word set may be left out. A workload's key alone, such as nodes, changes every workload, NAME.KEY changes one, and a * in a "
     "workload's name matches any text. *1.2 multiplies the present value, and +5% or +2 adds to "
     "it. `assumed V from L to H because TEXT` marks a guess. Without the range, a guess could be "
     "anything. other_spend.NAME.KEY changes or adds a line of other spend. Put changes that only "
     "work together on one line. `help keys` lists the keys.",
     EXAMPLES("set nodes 20", "set runtime.photon 34 min", "set tpcds.read *2",
              "set discounts.dbu +5%", "set workloads.tp*.nodes +2",
              "set runs_per_month assumed 30 from 20 to 60 because it has no schedule",
              "set other_spend.storage.kind=cloud other_spend.storage.monthly_usd=400",
              "set cloud=gcp region=us-east4 instance=n2-highmem-16")},
    {"unset", IN_REPL, OFFER_PATHS, "PATH...", 1, SIZE_MAX, FLAG(HELP), run_unset,
     "remove a value, so that its default is used",
     "Remove values, so that the default or the list price is used.",
     EXAMPLES("unset vm_usd_per_hour")},
    {"add", IN_REPL | TAKES_LINE, OFFER_PATHS, "NAME [like=WORKLOAD] [KEY=VALUE]...", 0, 0, FLAG(HELP), run_add,
     "add a workload",
     "Add a workload with these keys, or as a copy of another with these changed.",
     EXAMPLES("add etl instance=i3.xlarge workers=4 runtime=1h runs_per_month=30",
              "add hourly like=tpcds runs_per_month=730")},
    {"remove", IN_REPL, OFFER_WORKLOADS, "WORKLOAD...", 1, SIZE_MAX, FLAG(HELP), run_remove,
     "remove workloads", "Remove workloads.", EXAMPLES("remove hourly")},
    {"undo", IN_REPL, OFFER_NOTHING, "[N]", 0, 1, FLAG(HELP), run_undo,
     "take back the last change", "Take back the last change, or the last N. It may be repeated.", EXAMPLES("undo", "undo 2")},
    {"redo", IN_REPL, OFFER_NOTHING, "[N]", 0, 1, FLAG(HELP), run_redo,
     "make an undone change again", "Make the last undone change again, or the last N.", EXAMPLES("redo", "redo 2")},
    {"reset", IN_REPL, OFFER_NOTHING, "", 0, 0, FLAG(HELP), run_reset,
     "take back every change", "Go back to the scenario as it was last loaded or saved. `undo` takes that back.", EXAMPLES("reset")},
    {"snapshot", IN_REPL, OFFER_SNAPSHOTS, "[NAME]", 0, 1, FLAG(HELP), run_snapshot,
     "keep a copy of the scenario under a name",
     "Keep the scenario as it is under NAME until you leave, for `compare`, `diff` and `restore`. "
     "With no NAME, list them. `saved` is always the scenario as last loaded or saved.",
     EXAMPLES("snapshot list-price")},
    {"restore", IN_REPL, OFFER_SNAPSHOTS, "NAME", 1, 1, FLAG(HELP), run_restore,
     "go back to a snapshot", "Go back to a snapshot. `undo` takes that back.", EXAMPLES("restore saved")},
    {"compare", IN_REPL, OFFER_SNAPSHOTS, "[NAME]...", 0, 8, FLAGS_OF_ANY_COMMAND | FLAG(FORMAT), run_compare,
     "show snapshots side by side",
     "Show the recommendation and each option's monthly cost in these snapshots, or in all, and now.",
     EXAMPLES("compare", "compare list-price")},
    {"load", IN_REPL | OPENS_SCENARIOS, OFFER_FILES, "FILE", 1, 1, FLAG(HELP) | FLAG(NOTES) | FLAG(RATE), run_load,
     "open another scenario", "Open another scenario. Snapshots stay.", EXAMPLES("load etl.json")},
    {"save", IN_REPL, OFFER_FILES, "[FILE]", 0, 1, FLAG(HELP) | FLAG(FORCE), run_save,
     "write the scenario to its file, or to another",
     "Write the scenario, keeping your units and order of keys. Another FILE must end in .json, "
     "and gets its own copy of a CSV of workloads. It asks before it replaces another file, or one "
     "that has changed on disk. In a script, that needs --force.",
     EXAMPLES("save", "save offer-b.json")},
    {"quit", IN_REPL, OFFER_NOTHING, "", 0, 0, FLAG(HELP), run_quit,
     "leave, as q, exit and Ctrl-D also do",
     "Leave, after asking if there are unsaved changes.",
     EXAMPLES("quit")},
};
/* clang-format on */

command_menu own_commands_menu(uint32_t place)
{
    return (command_menu){place, {rows, COUNT_OF(rows)}};
}
