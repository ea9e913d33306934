foreach(game ${PLAYOUT_GAME_NAMES})
  file(GLOB sources CONFIGURE_DEPENDS ${game}/*.c)
  playout_add_wide(po_${game}_agents LANE_BITS ${PLAYOUT_LANE_BITS_${game}} SOURCES ${sources}
                   LIBRARIES playout_headers OUTPUT agents)
endforeach()
foreach(bits 16 32)
  playout_add_wide(po_random_${bits} LANE_BITS ${bits} SOURCES random/random.c
                   LIBRARIES playout_headers OUTPUT agents)
endforeach()
playout_add_wide(po_net_builds LANE_BITS 32 SOURCES network/kernels/kernels.c
                 LIBRARIES playout_headers OUTPUT agents)

file(GLOB searchers CONFIGURE_DEPENDS learning/*.c mcts/*.c network/*.c optimal/*.c policy/*.c
     rollout/*.c)
add_library(playout_agents STATIC ${agents} ${searchers})
target_link_libraries(playout_agents PUBLIC playout_games playout_solvers)
