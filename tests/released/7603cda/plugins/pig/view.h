/* Pig as its agents see it. Nothing is hidden.
 *
 * In a turn a seat rolls a die as often as it dares, and adds the pips to its stake. Holding banks
 * the stake, and a 1 loses it. A stake that reaches the goal is banked at once, and wins. */
#ifndef PIG_VIEW_H
#define PIG_VIEW_H

#include <playout/agent.h>

enum { ROLL, HOLD };
enum { SEE_SCORE, SEE_RIVAL, SEE_STAKE, OBSERVATIONS };

typedef struct {
    int goal;
} pig_rules;

extern const po_agent hold_agent;

#endif
