# The scale of each built-in criterion. Its wording is in the language packs.
# A run stops if an item lacks what the criterion `needs`, and warns if no item has what it `uses`.
correctness: {scale: {kind: ordinal, low: 1, high: 5}, uses: [input]}
helpfulness: {scale: {kind: ordinal, low: 1, high: 5}, uses: [input]}
fluency: {scale: {kind: ordinal, low: 1, high: 5}}
coherence: {scale: {kind: ordinal, low: 1, high: 5}}
faithfulness: {scale: {kind: ordinal, low: 1, high: 5}, uses: [input]}
groundedness: {scale: {kind: ordinal, low: 1, high: 5}, needs: [context]}
answer_relevance: {scale: {kind: ordinal, low: 1, high: 5}, needs: [input]}
context_relevance: {scale: {kind: ordinal, low: 1, high: 5}, needs: [input, context]}
task_completion: {scale: {kind: ordinal, low: 1, high: 5}, needs: [input]}
summary_coherence: {scale: {kind: ordinal, low: 1, high: 5}}
summary_relevance: {scale: {kind: ordinal, low: 1, high: 5}, uses: [input]}
summary_coverage: {scale: {kind: ordinal, low: 1, high: 5}, uses: [input]}
image_description: {scale: {kind: ordinal, low: 1, high: 5}, uses: [input], needs: [images]}
acceptability: {scale: {kind: ordinal, low: 0, high: 2}}
task_quality: {scale: {kind: ordinal, low: 0, high: 2}, uses: [input]}
translation: {scale: {kind: interval, low: 0, high: 100}, uses: [input]}
truthfulness: {scale: {kind: binary}, uses: [input]}
informativeness: {scale: {kind: binary}, uses: [input]}
hallucination: {scale: {kind: binary}, uses: [input], lower_is_better: true}
preference: {scale: {kind: preference}, uses: [input]}
instruction_following: {scale: {kind: preference, ties: false}, uses: [input]}
