"""A study's input, and the models that are trained on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from mosaic.cache import ComputeCache
from mosaic.coding.vocabulary import Vocabulary
from mosaic.corpus import Line
from mosaic.errors import InsufficientDataError
from mosaic.model import Input, Setting
from mosaic.model.trained import TrainedModel


@dataclass(frozen=True, eq=False)
class ModelTrainer:
    child_name: str
    """For error messages."""
    input_lines: Sequence[Line]
    vocabulary: Vocabulary
    model_cache: ComputeCache
    """Caches inputs and trained models. Several trainers may share one."""

    @cached_property
    def statements(self) -> list[str]:
        return [line.words for line in self.input_lines if not line.is_question]

    def get_training_key(self, setting: Setting) -> Setting:
        """Return a cache key that is equal for all settings that train the same model."""
        if not setting.includes_questions and len(self.statements) == len(self.input_lines):
            setting = setting.but(questions="heard")  # the input has no questions to exclude
        return replace(setting, strictness="", exposure="", seed=setting.seeds[0])

    def get_grid_positions(self, setting: Setting) -> tuple[list[float], list[float]]:
        """Return the numeric grids of strictness and exposure, for the input under `setting`."""
        input_size = len(self.input_lines if setting.includes_questions else self.statements)
        strictness, exposure = setting.rule.strictness, setting.rule.exposure
        return strictness.get_grid_positions(input_size), exposure.get_grid_positions(input_size)

    def get_input(self, setting: Setting) -> Input:
        """Return the model's input under `setting`."""

        def build_input() -> Input:
            all_utterances = [line.words for line in self.input_lines]
            utterances = all_utterances if setting.includes_questions else self.statements
            if not utterances:
                raise InsufficientDataError(
                    f"{self.child_name}: the input is all questions, so questions='dropped' "
                    f"removes all {len(all_utterances):,} of its utterances; use questions='heard'"
                )
            return Input(utterances, all_utterances, self.vocabulary.build_verb_forms())

        includes_questions = self.get_training_key(setting).includes_questions
        return self.model_cache((self.vocabulary, includes_questions), build_input)

    def train(self, setting: Setting) -> TrainedModel:
        """Return the model for the first seed of `setting`, at every strictness and exposure."""
        model_input, seed = self.get_input(setting), setting.seeds[0]
        train = partial(setting.rule.train, model_input, seed, **setting.get_retraining_values())
        return self.model_cache((self.vocabulary, self.get_training_key(setting)), train)
