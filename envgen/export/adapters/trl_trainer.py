# mypy: disable-error-code="import-not-found, misc"
"""GRPOTrainer with a user who answers. TRL's own loop ends at the policy's first words."""

from typing import Any

from accelerate.utils import gather_object
from envgen_trl.adapter import factories
from trl import GRPOTrainer
from trl.chat_template_utils import parse_response

_MARK = "envgen-mark"


class ConversationTrainer(GRPOTrainer):
    """Takes the arguments of GRPOTrainer, and brings its own `environment_factory`."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, environment_factory=factories(), **kwargs)

    def _tool_call_loop(
        self,
        prompts: Any,
        prompt_ids: list[list[int]],
        ids: list[list[int]],
        completions: list[list[dict[str, Any]]],
        logprobs: Any,
        candidates: Any,
        *images: Any,
    ) -> tuple[Any, ...]:
        """Sampled tokens are never encoded again. Those of the tools and the user get mask 0."""
        masks = [[1] * len(turn) for turn in ids]
        going = list(range(len(ids)))
        # These generate for several processes at once, so none may leave before the others.
        together = self.use_vllm and (
            self.vllm_mode == "server" or self.args.vllm_tensor_parallel_size > 1
        )

        def extend(at: int, more: list[int], mask: int, chances: Any, among: Any) -> None:
            ids[at] += more
            masks[at] += [mask] * len(more)
            if logprobs is not None:
                logprobs[at] += chances[: len(more)]
            if candidates is not None:
                candidates[at] += among[: len(more)]

        for turn in range(self.max_tool_calling_iterations + 1):
            answered = []
            for at in going:
                message = completions[at][-1]
                if ids[at][-1] not in self.eos_token_ids and not message.get("tool_calls"):
                    continue  # it was cut off, and the user hears no half of a message
                if not (answers := self.environments[at]._step(message)):
                    continue
                more = self._answer_ids(answers)
                fits = len(more) < self._room(prompt_ids[at], ids[at])
                if fits and turn < self.max_tool_calling_iterations:
                    extend(at, more, 0, [0.0] * len(more), [[token] for token in more])
                    completions[at] += answers
                    answered.append(at)
            going = answered
            if not any(gather_object([bool(going)]) if together else [going]):
                break
            prefixes = [prompt_ids[at] + ids[at] for at in going]
            turns, chances, among = self._generate_single_turn(prefixes, None, {}, 1)
            for place, at in enumerate(going):
                more = turns[place][: self._room(prompt_ids[at], ids[at])]
                extend(at, more, 1, chances and chances[place], among and among[place])
                tools = self._env_tools[self._batch_environments[at]]
                said = parse_response(self._tokenizer, more, prefix=prefixes[place], tools=tools)
                completions[at].append(said)
        results = [m["content"] for chat in completions for m in chat if m["role"] == "tool"]
        errors = sum(result.startswith("Error: ") for result in results)
        return masks, completions, ids, logprobs, candidates, len(results), errors, []

    def _room(self, prompt: list[int], completion: list[int]) -> int:
        if self.use_vllm and self.vllm_mode == "colocate":
            context = self.vllm_generation.llm.llm_engine.model_config.max_model_len
        else:
            context = self.model.config.get_text_config().max_position_embeddings
        return int(min(self.max_completion_length, context - len(prompt)) - len(completion))

    def _answer_ids(self, answers: list[dict[str, Any]]) -> list[int]:
        """The tokens between the end of one turn of the policy's and the start of its next."""
        if answers[0]["role"] == "tool":
            return list(self._get_tool_suffix_ids(answers))
        # A template may render a turn differently once another follows, so no prefix is compared.
        chat = [{"role": "user", "content": "?"}, {"role": "assistant", "content": _MARK}, *answers]
        text = self._tokenizer.apply_chat_template(
            chat,
            add_generation_prompt=True,
            tokenize=False,
            chat_template=self.chat_template,
            **self.chat_template_kwargs,
        )
        ids = self._tokenizer.encode(text.partition(_MARK)[2].lstrip(), add_special_tokens=False)
        return list(ids[1:] if ids[0] in self.eos_token_ids else ids)  # the policy wrote that one
