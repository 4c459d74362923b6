"""About: the model, the method, the paper's claims and what to cite."""

from typing import NamedTuple

import pandas as pd

from mosaic.analysis.claims import evaluate_claims
from mosaic.corpus.periods import DEFAULT_PERIOD
from mosaic.model import RULES
from mosaic.results import Results, describe_period, format_period_span
from mosaic.views import frame
from mosaic.views.document import (
    Node,
    View,
    csv_download,
    explained,
    heading,
    node,
    outside_link,
    pack,
)
from mosaic.views.glossary import GLOSSARY
from mosaic.views.selection import Selection

STEPS = [
    "It hears one adult's utterances, in order. That is its input.",
    "It grows a tree of word sequences, one node at a time. “Does he go?” leaves “he go” behind. "
    "The words that have followed a node are its test links.",
    "It makes a generative link between two nodes that share enough "
    "test links. The threshold says how many.",
    "It speaks. By rote, it can say any sequence in the tree. "
    "It can also start one sequence, cross "
    "one link and finish another. “Her” and “that” both come before many nouns and non-finite "
    "verbs, so “that does” gives the generated “her does”.",
]
LIMITS = [
    "In English the coder judges only a third person singular subject and its first two verbs. It "
    "misses a dropped copula (“she funny”), subjects in 'll, and verbs that the adult also uses as "
    "other words, such as like and look. So “no error” does not mean grammatical.",
    "Today's transcripts are a later edition than the paper's, and the paper's coders were people. "
    "Our copy of the paper lacks its table and figures, so we compare with its prose.",
    "The rule of 2015 is partly our reconstruction, since its papers leave some details open. "
    "Chunking, which other versions of MOSAIC have, is not here.",
    "The model has no meaning and no wish to speak. Its output is all that it could say.",
]
_COGSCI = "Proceedings of the Annual Meeting of the Cognitive Science Society"
_ESCHOLARSHIP = "https://escholarship.org/uc/item/"
_FPG = "Freudenthal, D., Pine, J. M., & Gobet, F."
_FPJG = "Freudenthal, D., Pine, J. M., Jones, G., & Gobet, F."


class Reference(NamedTuple):
    authors: str
    title: str
    source: str
    address: str = ""


REFERENCES = [
    Reference(
        "Croker, S., Pine, J. M., & Gobet, F. (2000)",
        "Modelling optional infinitive phenomena: "
        "A computational account of tense optionality in children's speech",
        "Proceedings of the 3rd International Conference on Cognitive Modelling, 78–85",
        "http://bura.brunel.ac.uk/handle/2438/2126",
    ),
    Reference(
        "Jones, G., Gobet, F., & Pine, J. M. (2000)",
        "A process model of children's early verb use",
        f"{_COGSCI}, 22",
        f"{_ESCHOLARSHIP}6516w442",
    ),
    Reference(
        f"{_FPG} (2004)",
        "Simulating the temporal reference of Dutch and English Root Infinitives",
        f"{_COGSCI}, 26, 410–415",
        f"{_ESCHOLARSHIP}43z6327d",
    ),
    Reference(
        f"{_FPG} (2005)",
        "Simulating Optional Infinitive errors in child speech through "
        "the omission of sentence-internal elements",
        f"{_COGSCI}, 27, 708–713",
        f"{_ESCHOLARSHIP}65c4s3fn",
    ),
    Reference(
        f"{_FPG} (2009)",
        "Comparing MOSAIC and the Variational Learning Model of the "
        "Optional Infinitive stage in early child language",
        f"{_COGSCI}, 31, 514–519",
        f"{_ESCHOLARSHIP}5152k0nm",
    ),
    Reference(
        f"{_FPJG} (2015)",
        "Defaulting effects contribute to the simulation of "
        "cross-linguistic differences in Optional Infinitive errors",
        f"{_COGSCI}, 37, 746–751",
    ),
    Reference(
        f"{_FPJG} (2015)",
        "Simulating the cross-linguistic pattern of Optional Infinitive errors in children's "
        "declaratives and Wh- questions",
        "Cognition, 143, 61–76. It specifies the model of 2015, and we have only its abstract",
    ),
    Reference(
        f"{_FPJG} (2016)",
        "Simulating developmental changes in noun richness through "
        "performance-limited distributional analysis",
        f"{_COGSCI}, 38, 602–607",
    ),
    Reference(
        f"{_FPG} (2002)",
        "Subject omission in children's language: The case for performance limitations in learning",
        f"{_COGSCI}, 24, 328–333",
    ),
    Reference(
        "Bloom, P. (1990)",
        "Subjectless sentences in child language",
        "Linguistic Inquiry, 21, 491–504. We know it through the paper of 2002",
    ),
    Reference(
        "Pine, J. M., Rowland, C. F., Lieven, E. V. M., & Theakston, A. L. (2005)",
        "Testing the Agreement/Tense Omission Model",
        "Journal of Child Language, 32(2), 269–289. We have only its abstract",
    ),
    Reference(
        "Legate, J. A., & Yang, C. (2007)",
        "Morphosyntactic learning and the development of tense",
        "Language Acquisition, 14(3), 315–344. We know it through the paper of 2009",
    ),
    Reference(
        "Wexler, K. (1994)",
        "Optional infinitives, head movement and the economy of derivations",
        "In D. Lightfoot & N. Hornstein (Eds.), Verb movement. Cambridge University Press",
    ),
    Reference(
        "Theakston, A. L., Lieven, E. V. M., Pine, J. M., & Rowland, C. F. (2001)",
        "The role of performance limitations in the acquisition of "
        "verb-argument structure: An alternative account",
        "Journal of Child Language, 28(1), 127–152. The link is to its corpus, Manchester",
        "https://doi.org/10.21415/T54G6D",
    ),
    Reference(
        "Demuth, K., & Tremblay, A. (2008)",
        "Prosodically-conditioned variability in children's production of French determiners",
        "Journal of Child Language, 35. This is the Lyon corpus",
    ),
    Reference(
        "Behrens, H. (2006)",
        "The input–output relationship in first language acquisition",
        "Language and Cognitive Processes, 21, 2–24. The link is to its corpus, Leo",
        "https://doi.org/10.21415/T5N01B",
    ),
    Reference(
        "Aguado-Orea, J., & Pine, J. M. (2015)",
        "Comparing different models of the development of verb inflection in early child Spanish",
        "PLoS ONE, 10(3), e0119613. The link is to its corpus, of Juan and Lucía",
        "https://doi.org/10.21415/T50897",
    ),
    Reference(
        "MacWhinney, B. (2000)",
        "The CHILDES project: Tools for analyzing talk",
        "3rd edition. Lawrence Erlbaum. CHILDES also holds Aguirre's corpus, of Magín",
        "https://talkbank.org/childes/",
    ),
]


def view(selection: Selection) -> View:
    children = list(selection.dataset.saved_results.values())
    anne = children[0]
    findings = selection.memory(("claims", anne), lambda: evaluate_claims(anne, children))
    page = pack(
        *_model_and_method(),
        *_claims(findings, anne, children),
        heading("Limits"),
        node("ul", *(explained(limit, tag="li") for limit in LIMITS)),
        heading("How to cite"),
        node("p", "Cite the paper of the rule that you used, the corpus, and CHILDES."),
        node("ul", *map(_cited, REFERENCES)),
        frame.terms(sorted(GLOSSARY, key=str.lower), open=True),
    )
    return View(
        parts=[page],
        downloads=csv_download("Download the claims", "claims", lambda: findings),
        commands=["mosaic claims demo:manchester --child Anne"],
        notes=[anne.about.credit],
    )


def _model_and_method() -> list[Node]:
    rules = (
        node("li", node("b", f"{rule.title}. "), explained(rule.summary, tag="span"))
        for rule in RULES.values()
    )
    return [
        explained(
            "Two-year-olds say “he go”, and occasionally “her does”. Wexler's theory holds that "
            "they know the grammar, except that tense is obligatory. It predicts optional "
            "infinitives such as “he go”, and case errors with a verb that shows no agreement, "
            "such as “her go” and “her did”. It rules out case errors with an agreeing verb, such "
            "as “her does”, and agreement errors, such as “she are”. Croker, Pine & Gobet (2000) "
            "asked whether both the predicted errors and those ruled out would come from a learner "
            "with no grammar at all, only a memory for the sequences of words that it hears."
        ),
        heading("The paper's model"),
        node("ol", *(explained(step, tag="li") for step in STEPS)),
        heading("The learning rules"),
        node("ul", *rules),
        heading("The method"),
        explained(
            "One program codes what the child and the model say. It takes the utterances that are "
            "in scope, and sorts them into groups. "
            "Fit says how far the model's shares are from the "
            "child's. Fit alone misleads, since a model that says millions of things, nearly all "
            "nonsense, can have the child's shares. So read it with coverage and output size."
        ),
    ]


def _claims(findings: pd.DataFrame, anne: Results, children: list[Results]) -> list[Node]:
    name = anne.about.title
    rows = findings[["Claim", name, "Holds for", "Finding"]].to_numpy()
    halves = describe_period(children, DEFAULT_PERIOD)
    annes_half = format_period_span([anne.require_period(DEFAULT_PERIOD)])
    return [
        heading("The paper's claims"),
        explained(
            f"These are at the paper's setting, for the {halves} of each Manchester child's "
            f"recordings. The paper studied Anne, whose half is {annes_half}. It states no tests, "
            "so these are ours."
        ),
        node("ul", *(_claim(name, *row) for row in rows)),
    ]


def _claim(child: str, claim: str, verdict: str, holds_for: str, finding: str) -> Node:
    holds = verdict.endswith(": holds")
    mark = f"✓ Holds for {child}" if holds else f"✗ Fails for {child}"
    return node(
        "li",
        node("b", f"{claim}. "),
        node("b", mark, style="" if holds else "badge"),
        f" (it holds for {holds_for} children). ",
        finding,
    )


def _cited(work: Reference) -> Node:
    title = outside_link(work.title, work.address) if work.address else work.title
    return node("li", f"{work.authors}. ", title, f". {work.source}.")
