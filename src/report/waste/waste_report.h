/* `tco waste`: one application in detail, or many ranked by their waste. */
#ifndef REPORT_WASTE_WASTE_REPORT_H
#define REPORT_WASTE_WASTE_REPORT_H

#include "import/logs/job_years.h"
#include "report/document.h"

/* The document's tables read it, so it must last until they are rendered. */
typedef struct {
    log_set logs; /* with at least one application */
    log_request request;
    job_years years;
    double runs_per_month; /* of --runs; NaN where not given */
    const char *runs_from; /* NULL where not given */
    row_limit listed;      /* of the applications, and of the jobs */
    /* For a next step to get the same figures. Each is "", or shell words after a space. */
    const char *pricing_words; /* --pricing */
    const char *flag_words;    /* the other flags that change a figure */
} waste_view;

void waste_report(document *doc, const waste_view *view);

#endif
