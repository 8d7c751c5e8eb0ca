/* The report of `tco advise`, in all four formats. */
#ifndef REPORT_ADVICE_REPORT_H
#define REPORT_ADVICE_REPORT_H

#include "analysis/advice/advice.h"
#include "report/page.h"

typedef struct {
    const advice *found;
    size_t top;       /* of the savings, and of the workloads to move and to measure */
    size_t top_stay;  /* of those that stay */
    bool by_workload; /* a CSV has them in place of the savings, and the terminal their compute */
} advice_report;

bool report_advice(page *to, const advice_report *report, tco_error *err);

/* Its parts. */
void report_sums(page *to, const advice *found);
void report_savings(page *to, const advice_report *report);
void report_verdicts(page *to, const advice_report *report);
void report_migrations(page *to, const advice *found);

/* The words that the workbook shares. */
void write_verdict_counts(const advice *found, buffer *text);
void write_trials(const workload_verdict *of, buffer *text);
/* What write_trials() means. It writes nothing where no trial is shown. */
void explain_trials(const advice *found, buffer *text);

#endif
