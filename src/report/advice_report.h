/* The report of `tco advise`, in all four formats. */
#ifndef REPORT_ADVICE_REPORT_H
#define REPORT_ADVICE_REPORT_H

#include "analysis/advice/advice.h"
#include "report/page.h"

typedef struct {
    const advice *found;
    size_t top;            /* of the savings, and of the workloads with each verdict */
    bool csv_of_workloads; /* in place of the savings */
} advice_report;

bool report_advice(page *to, const advice_report *report, tco_error *err);

/* Its parts. */
void report_savings(page *to, const advice_report *report);
void report_verdicts(page *to, const advice_report *report);
void report_migrations(page *to, const advice *found);

#endif
