"""Model-written treebanks, and a reader and a scorer that share no code with the product."""

from pathlib import Path


def sentence(rows, *comments):
    """From `word/head/relation word/head/relation …`."""
    cells = (row.split("/") for row in rows.split())
    lines = [f"{n}\t{w}\t_\tX\t_\t_\t{head}\t{label}\t_\t_" for n, (w, head, label) in enumerate(cells, 1)]
    return "\n".join([*comments, *lines]) + "\n\n"


TRAIN = "".join(
    map(
        sentence,
        [
            "Llueve/0/root ./1/punct",
            "El/2/det perro/3/nsubj duerme/0/root ./3/punct",
            "El/2/det gato/3/nsubj come/0/root pan/3/obj ./3/punct",
            "El/2/det niño/3/nsubj canta/0/root ./3/punct",
            "Mi/2/det:poss tía/3/nsubj baila/0/root ./3/punct",
            "Ana/2/nsubj sale/0/root hoy/2/advmod ./2/punct",
            "Luis/2/nsubj lee/0/root libros/2/obj ./2/punct",
        ],
    )
)
TEST = (
    sentence("El/2/det gato/3/nsubj duerme/0/root ./3/punct", "# sent_id = 1", "# text_en = The cat sleeps.")
    + "# newpar\n# a remark\n#note=one\n#note=two\n"
    + "1\tSale\tsalir\tVERB\t_\tMood=Ind\t0\troot\t0:root\t_\n"
    + "1.1\tva\t_\t_\t_\t_\t_\t_\t1:conj\t_\n"
    + "2-3\tdel\t_\t_\t_\t_\t_\t_\t_\t_\n"
    + "2\tde\t_\tADP\t_\t_\t4\tcase\t4:case\t_\n"
    + "3\tel\t_\tDET\t_\t_\t4\tdet\t4:det\t_\n"
    + "4\tSan José\t_\tPROPN\t_\t_\t1\tobl:arg\t1:obl\tGloss=a=b|Gloss=c|Odd\n\n"
)


def trees(path):
    """Each sentence's `(word, head, relation)` rows."""
    blocks = (
        [line.split("\t") for line in b.split("\n")] for b in Path(path).read_text().strip().split("\n\n")
    )
    return [[(row[1], int(row[6]), row[7]) for row in block if row[0].isdigit()] for block in blocks]


def table(tree):
    return "\n".join(f"{n}\t{word}\t{head}\t{label}" for n, (word, head, label) in enumerate(tree, 1))


def asked(request):
    return tuple(line.split("\t")[1] for line in request.prompt.rpartition("\n\n")[2].split("\n"))


def plain_scores(gold, parsed):
    pairs = [pair for a, b in zip(gold, parsed, strict=True) for pair in zip(a, b, strict=True)]
    heads = [(a[2].split(":")[0], b[2].split(":")[0]) for a, b in pairs if a[1] == b[1]]
    return 100 * len(heads) / len(pairs), 100 * sum(a == b for a, b in heads) / len(pairs)


def is_tree(tree):
    reached = {0}
    for _ in tree:
        reached |= {n for n, (_, head, _) in enumerate(tree, 1) if head in reached}
    return len(reached) == len(tree) + 1 and [head for _, head, _ in tree].count(0) == 1


def perturbed(tree, rng):
    """Another tree: some words move up to their grandparent, and some get another relation or subtype."""
    rows = []
    for word, head, label in tree:
        if head and tree[head - 1][1] and rng.random() < 0.4:
            head = tree[head - 1][1]
        rows.append((word, head, rng.choice([label, label, "obj", label.split(":")[0] + ":x"])))
    return rows
