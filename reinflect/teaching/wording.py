"""All that speakers and learners read, in English and in Spanish."""

from reinflect.corpus.tags import LANGUAGES

_PHRASES = {
    "review": ("Review", "Revisión"),
    "help": ("Help", "Ayuda"),
    "help_heading": ("How to fill in the yellow column", "Cómo llenar la columna amarilla"),
    "review_hint": (
        "1: the sentence to the right is correct.\n2 or 3: that alternative is.\n"
        "0: the change does not apply.\nOr type the correct sentence.",
        "1: la oración de la derecha es correcta.\n2 o 3: esa alternativa lo es.\n"
        "0: el cambio no aplica.\nO escriba la oración correcta.",
    ),
    "review_help": (
        "Read the sentence under Source, and change it as Instruction says.\n"
        "If the suggestion under Predicted Target is correct, type 1 under Target.\n"
        "If Alternative 2 or Alternative 3 is correct, type 2 or 3.\n"
        "If none is, type the whole correct sentence.\n"
        "If the change makes no sense for the sentence, type 0.\n"
        "Leave the cell empty if you are not sure. Comments go under Notes.\n"
        "The suggestions come from a program, and are often wrong.",
        "Lea la oración de la columna Oración y cámbiela como indica Instrucción.\n"
        "Si la Respuesta sugerida es correcta, escriba 1 en Respuesta.\n"
        "Si la correcta es Alternativa 2 o Alternativa 3, escriba 2 o 3.\n"
        "Si ninguna lo es, escriba la oración correcta completa.\n"
        "Si el cambio no tiene sentido para la oración, escriba 0.\n"
        "Si tiene dudas, deje la celda vacía. Los comentarios van en Notas.\n"
        "Las sugerencias vienen de un programa y a menudo son incorrectas.",
    ),
    "paradigm": ("Paradigm", "Paradigma"),
    "paradigm_hint": (
        "If the form to the left is correct, type 1.\nIf it is wrong, type the correct one over it.\n"
        "If there is no such form, type 0.\nIf you are not sure, leave both as they are.",
        "Si la forma de la izquierda es correcta, escriba 1.\nSi no lo es, escriba encima la correcta.\n"
        "Si esa forma no existe, escriba 0.\nSi tiene dudas, no cambie nada.",
    ),
    "form": ("Form", "Forma"),
    "as_source": ("as given", "sin cambio"),
    "attested": ("From your own data", "De sus propios datos"),
    "checked": ("Checked by a speaker", "Revisada por un hablante"),
    "guessed": ("Guessed by a program, and not checked", "Propuesta por un programa, sin revisar"),
    "transform": ("Change the sentence", "Transforma la oración"),
    "fill": ("Fill in the words", "Completa las palabras"),
    "change_to": ("Change to", "Cambia a"),
    "in_order": (
        "Type only the missing words, in order, with spaces between them.",
        "Escribe solo las palabras que faltan, en orden y separadas por espacios.",
    ),
    "key": ("Answer key", "Respuestas"),
    "number": ("No.", "N.º"),
    "sentence": ("Sentence", "Oración"),
    "translation": ("Translation", "Traducción"),
    "with_gaps": ("Complete", "Completa"),
    "your_answer": ("Your answer", "Tu respuesta"),
    "solution": ("Correct sentence", "Oración correcta"),
    "missing": ("Missing words", "Palabras que faltan"),
    "note": ("Note", "Nota"),
    "unchecked": ("Not checked by a speaker", "Sin revisar por un hablante"),
    "name": ("Name", "Nombre"),
    "date": ("Date", "Fecha"),
    "check": ("Check", "Comprobar"),
    "show": ("Show answer", "Ver respuesta"),
    "print_sheet": ("Print worksheet", "Imprimir ejercicios"),
    "print_key": ("Print answer key", "Imprimir respuestas"),
    "retry": ("Retry mistakes", "Repasar errores"),
    "show_all": ("Back to all", "Volver a todos"),
    "restart": ("Start over", "Empezar de nuevo"),
    "confirm_restart": ("Erase all your answers?", "¿Borrar todas tus respuestas?"),
    "letters_hint": ("By keyboard: ↓ ← → Enter", "Con el teclado: ↓ ← → Intro"),
    "letters": ("Special letters", "Letras especiales"),
    "right": ("Correct", "¡Correcto!"),
    "copied": (
        "Correct, but you saw the answer. Earn the point with Retry mistakes",
        "Correcto, pero viste la respuesta. Gana el punto con Repasar errores",
    ),
    "almost": ("Almost: look at the accents and marks", "Casi: revisa los acentos y los signos"),
    "wrong": ("Not yet. Try again", "Todavía no. Inténtalo de nuevo"),
    "score": ("correct", "correctas"),
}


def wording(language: str) -> dict[str, str]:
    return {key: phrases[list(LANGUAGES).index(language)] for key, phrases in _PHRASES.items()}
