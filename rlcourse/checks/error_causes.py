"""What Python's own errors mean, for a learner. The first whose pattern fits is named.

Each says only what the error proves, and offers a likely cause as a question or an example.
"""

from rlcourse.checks.mistake import Mistake

ERROR_CAUSES = [
    Mistake.from_message(
        "error_causes.not_imported",
        raises=r"^NameError: name '(math|numpy|random|itertools|collections|copy|rlcourse)'",
    ),
    Mistake.from_message("notebook.undefined", raises="^NameError"),
    Mistake.from_message("error_causes.no_value_yet", raises="^UnboundLocalError"),
    Mistake.from_message(
        "notebook.power",
        raises=r"unsupported operand type\(s\) for \^|ufunc 'bitwise_xor'",
    ),
    Mistake.from_message("error_causes.none_used", raises="^(Type|Attribute)Error: .*NoneType"),
    Mistake.from_message(
        "error_causes.square_brackets", raises=r"(function|method)' object is not subscriptable"
    ),
    Mistake.from_message(
        "error_causes.not_called", raises=r"^(Type|Attribute)Error: .*(function|method)'"
    ),
    Mistake.from_message("error_causes.round_brackets", raises="object is not callable"),
    Mistake.from_message(
        "error_causes.whole_result",
        raises=r"^\w+Error: .*(result\.(values|policy)|'(Solution|Result)')",
    ),
    Mistake.from_message(
        "error_causes.arguments",
        raises=r"^TypeError: .*(positional argument|keyword argument|multiple values for|"
        r"takes .* argument)",
    ),
    Mistake.from_message("error_causes.unpacking", raises="values to unpack|cannot unpack"),
    Mistake.from_message(
        "error_causes.number_for_list",
        raises=r"'(numpy\.)?(int|float|bool)\d*' (object )?(is not iterable|has no len)",
    ),
    Mistake.from_message(
        "error_causes.float_index",
        raises=r"only integers, slices|indices must be integers.*float|"
        r"indices must be of integer|slice indices must|"
        r"float\d*' object cannot be interpreted as an integer|^ValueError: .*int\(\)",
    ),
    Mistake.from_message(
        "error_causes.list_for_array",
        raises=r"indices must be integers.*(tuple|list)|'list' object has no attribute '(max|"
        r"min|sum|argmax|shape|mean|T|any|all)'|"
        r"only integer scalar arrays can be converted",
    ),
    Mistake.from_message(
        "notebook.list",
        raises=r"unsupported operand .* for (-|/|\*\*).*'list'|can't multiply sequence|"
        r"bad operand type for .*'list'",
    ),
    Mistake.from_message("notebook.array_truth", raises="The truth value of an array"),
    Mistake.from_message(
        "error_causes.not_a_list",
        raises=r"(int|float|bool)\d*' object (is not subs|does not support item)|"
        r"invalid index to scalar|too many indices",
    ),
    Mistake.from_message("error_causes.no_such_axis", raises="^AxisError"),
    Mistake.from_message(
        "error_causes.list_too_short", raises="list assignment index out of range"
    ),
    Mistake.from_message(
        "error_causes.past_the_end", raises="^IndexError: .*out of (range|bounds)"
    ),
    Mistake.from_message("error_causes.missing_key", raises="^KeyError"),
    Mistake.from_message("error_causes.not_a_key", raises="unhashable type"),
    Mistake.from_message(
        "error_causes.cannot_change", raises="does not support item assignment|read-only"
    ),
    Mistake.from_message("error_causes.changed_in_loop", raises="changed size during iteration"),
    Mistake.from_message("error_causes.wrong_container", raises="has no attribute '(add|append)'"),
    Mistake.from_message("error_causes.no_such_attribute", raises="^AttributeError"),
    Mistake.from_message(
        "error_causes.row_for_number",
        raises=r"setting an array element with a sequence|"
        r"arrays can be converted to Python scalars",
    ),
    Mistake.from_message(
        "error_causes.shapes",
        raises=r"broadcast|mismatch in its core|not aligned|Incompatible dimensions|"
        r"must be square|boolean index did not match|dimensional array given|"
        r"cannot reshape|not have enough dimensions",
    ),
    Mistake.from_message("error_causes.singular", raises="Singular matrix"),
    Mistake.from_message(
        "error_causes.shape_needs_brackets", raises="Cannot interpret '\\d+' as a data type"
    ),
    Mistake.from_message(
        "error_causes.minus_on_booleans", raises="numpy boolean (negative|subtract)"
    ),
    Mistake.from_message(
        "error_causes.not_a_number",
        raises=r"float\(\) argument must be|could not convert string to float",
    ),
    Mistake.from_message("error_causes.whole_number_array", raises="Cannot cast ufunc"),
    Mistake.from_message("error_causes.zero_division", raises="^ZeroDivisionError"),
    Mistake.from_message(
        "error_causes.outside_domain",
        raises="math domain error|expected a (positive|nonnegative) input",
    ),
    Mistake.from_message(
        "error_causes.nothing_to_choose", raises="empty sequence|argument is empty|zero-size array"
    ),
    Mistake.from_message("error_causes.calls_itself", raises="^RecursionError"),
    Mistake.from_message(
        "error_causes.mixed_kinds",
        raises=r"unsupported operand|can only concatenate|not supported between|"
        r"bad operand type|cannot be interpreted as an integer|expected str instance",
    ),
    Mistake.from_message(
        "error_causes.no_such_move", raises=r"^ValueError: (state|action)\b.*\n.*\.outcomes\("
    ),
    Mistake.from_message(
        "error_causes.refused",
        raises=r"^(Value|Type)Error: (world|V|values|policy|gamma|slip|"
        r"A world)\b.*\n.*\brl\.\w+\(",
    ),
]
