/* The caller's po_batch_agent as one of the engine's agents. */
#ifndef LIBRARY_GUEST_H
#define LIBRARY_GUEST_H

#include <playout/agent.h>
#include <playout/commands.h>

/* The agent is to g_free. */
po_status po_guest_create(const po_batch_agent *callers, po_agent **agent, po_error *error);

#endif
