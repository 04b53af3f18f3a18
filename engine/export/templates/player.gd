<<ABOUT>>
#
#   var player = load("res://this_file.gd").new(seed)  # one for each character
#   player.act(state, allowed)     # draws the actions; `allowed` may list some choices' values
#   player.odds(state, allowed)    # of each value of each choice; changes nothing
#   player.observe(state, action)  # in place of `act`, while somebody else is choosing
#   player.reset()                 # before each new game
#
# It uses only what Godot 3 and Godot 4 have in common.

enum { NAME, KIND, VALUES, ALLOWED, ODDS }

const RATE = <<RATE>>

# A name, a kind and its values; and for a choice, where its mask and its odds are kept.
const COLUMNS = [
<<COLUMNS>>
]
const ACTIONS = [
<<ACTIONS>>
]

const STATE = <<STATE>>  # these four are in the cells
const LAST = <<LAST>>
const MEMORY = <<MEMORY>>
const DICE = <<DICE>>
const MEMORY_OUT = <<MEMORY_OUT>>  # these two are in P
const ACTION = <<ACTION>>
const MEMORY_SIZE = <<MEMORY_SIZE>>
const MODULUS = 2147483647
const LEAST_ODDS = 0.0000001

var _cells = []
var _random = 0
var _untried = {}  # by action, the allowed values that its teacher never used
var _only_untried = {}
var _layers = {}  # by where their weights start; every player of this script shares them


func _init(first_seed = 0):
	for i in range(<<SIZE>>):
		_cells.append(CONSTANTS[i] if i < CONSTANTS.size() else 0.0)
	_random = int(abs(int(first_seed) % MODULUS))
	for _round in range(8):
		_random = (_random * 48271 + (_random ^ (_random >> 13)) + 1) % MODULUS
	_random = _random if _random > 0 else 1
	if not get_script().has_meta("layers"):
		get_script().set_meta("layers", _layers)
	_layers = get_script().get_meta("layers")
	reset()
	if _layers.size() == 0:
		_weigh(_cells)  # which unpacks the weights now, and not in the middle of play


func reset():
	_fill(LAST, ACTIONS.size(), NAN)
	_fill(MEMORY, MEMORY_SIZE, 0.0)


func act(state, allowed = null):
	_consider(state, allowed)
	for i in range(3 * ACTIONS.size()):
		_random = _random * 48271 % MODULUS
		_cells[DICE + i] = float(_random) / MODULUS
	_draw(_cells)
	var chosen = {}
	var done = []
	for n in range(ACTIONS.size()):
		var each = ACTIONS[n]
		done.append(NAN if _only_untried.has(n) else _cells[P[ACTION + n]])
		if _only_untried.has(n):
			chosen[each[NAME]] = _untried[n][int(_cells[DICE + 3 * n] * _untried[n].size())]
		elif each[KIND] == "word":
			chosen[each[NAME]] = each[VALUES][int(done[n])]
		elif each[KIND] == "whole":
			chosen[each[NAME]] = int(done[n])
		else:
			chosen[each[NAME]] = done[n]
	_move_on(done)
	return chosen


func odds(state, allowed = null):
	_consider(state, allowed)
	_score(_cells)
	var found = {}
	for n in range(ACTIONS.size()):
		var each = ACTIONS[n]
		if each[KIND] != "word":
			continue
		var by_value = {}
		for i in range(each[VALUES].size()):
			var value = "" if each[VALUES][i] == null else each[VALUES][i]
			by_value[value] = 0.0 if _only_untried.has(n) else _cells[P[each[ODDS] + i]]
		for other in _untried.get(n, []):
			by_value[other] = 1.0 / _untried[n].size() if _only_untried.has(n) else LEAST_ODDS
		found[each[NAME]] = by_value
	return found


func observe(state, action):
	var done = []
	for each in ACTIONS:
		done.append(_code_of(each, _cell_of(action, each[NAME])))
	_read(state)
	_move_on(done)


func _read(state):
	for i in range(COLUMNS.size()):
		_cells[STATE + i] = _code_of(COLUMNS[i], _cell_of(state, COLUMNS[i][NAME]))
	_measure(_cells)


func _consider(state, allowed):
	_untried.clear()
	_only_untried.clear()
	for each in ACTIONS:
		_fill(each[ALLOWED], each[VALUES].size(), 1.0)
	if allowed != null:
		for name in allowed:
			_allow(name, allowed[name])
	_read(state)
	_weigh(_cells)


func _allow(name, given):
	for n in range(ACTIONS.size()):
		var each = ACTIONS[n]
		if each[KIND] != "word" or _plain(each[NAME]) != _plain(name):
			continue
		if given == null:
			return
		var codes = []
		_untried[n] = []
		for value in given if typeof(given) >= TYPE_ARRAY else [given]:
			var code = _code_of(each, value)
			if is_nan(code):
				_untried[n].append(value)
			else:
				codes.append(code)
		if codes.size() > 0:
			for i in range(each[VALUES].size()):
				_cells[each[ALLOWED] + i] = 1.0 if codes.has(float(i)) else 0.0
		elif _untried[n].size() > 0:
			_only_untried[n] = true
		else:
			push_error("allowed: nothing is listed for '%s'; allow a value" % name)
		return
	push_error("allowed: '%s' is not one of the clone's choices" % name)


func _move_on(done):
	var kept = []
	for i in range(MEMORY_SIZE):
		kept.append(_cells[P[MEMORY_OUT + i]])
	for i in range(MEMORY_SIZE):
		_cells[MEMORY + i] = kept[i]
	for n in range(done.size()):
		_cells[LAST + n] = done[n]


func _fill(start, count, value):
	for i in range(count):
		_cells[start + i] = value


func _plain(name):
	return str(name).strip_edges().replace(" ", "_").replace(".", "_").replace("-", "_").to_lower()


func _cell_of(row, name):
	if row.has(name):
		return row[name]
	for key in row:
		if _plain(key) == _plain(name):
			return row[key]
	push_error("there is no column '%s'; add it, with null while it is absent" % name)
	return null


func _number_of(value):
	if value is float or value is int or value is bool:
		return float(value)
	var text = str(value).strip_edges().to_lower()
	return text.to_float() if text.is_valid_float() else {"true": 1.0, "false": 0.0}.get(text, NAN)


# A number, or a value's place in its list. NaN is absent, or a word that the clone does not know.
func _code_of(field, value):
	if value == null or (value is String and value == "") or (value is float and is_nan(value)):
		return float(field[VALUES].find(null)) if field[VALUES].has(null) else NAN
	var number = _number_of(value)
	if field[KIND] != "word":
		if abs(number) <= 1e12:
			return number
		push_error("'%s' is %s, where the clone learned from numbers" % [field[NAME], value])
		return NAN
	var text = str(value).strip_edges().to_lower()
	for i in range(field[VALUES].size()):
		var known = field[VALUES][i]
		if (known != null and str(known).to_lower() == text) or (not is_nan(number) and _number_of(known) == number):
			return float(i)
	return NAN


# One layer of the network. Vectors do three sums at once, and inputs that are 0 are left out.
func layer(v, from, inputs, to, outputs, start, unit):
	if not _layers.has(start):
		_layers[start] = _unpack(inputs, outputs, start, unit)
	var rows = _layers[start]
	var sums = []
	for _each in rows[0]:
		sums.append(Vector3())
	var count = sums.size()
	var live = []
	for i in range(inputs):
		if v[P[from + i]] != 0.0:
			live.append(i)
	for first in range(0, live.size() - 3, 4):  # four at a time, since each statement costs
		var a = v[P[from + live[first]]]
		var b = v[P[from + live[first + 1]]]
		var c = v[P[from + live[first + 2]]]
		var d = v[P[from + live[first + 3]]]
		var p = rows[live[first]]
		var q = rows[live[first + 1]]
		var r = rows[live[first + 2]]
		var s = rows[live[first + 3]]
		for j in range(count):
			sums[j] += p[j] * a + q[j] * b + r[j] * c + s[j] * d
	for left in range(live.size() - live.size() % 4, live.size()):
		var x = v[P[from + live[left]]]
		var row = rows[live[left]]
		for j in range(count):
			sums[j] += row[j] * x
	for j in range(outputs):
		v[to + j] = sums[int(j / 3.0)][j % 3]


func _unpack(inputs, outputs, start, unit):
	var text = ""
	for line in WEIGHTS:
		text += line
	var bytes = Marshalls.base64_to_raw(text)
	var at = 3 * start
	var rows = []
	for _input in range(inputs):
		var row = []
		for first in range(0, outputs, 3):
			var three = Vector3()
			for axis in range(3 if first + 3 <= outputs else outputs - first):
				three[axis] = unit * (bytes[at] + 256 * bytes[at + 1] + 65536 * bytes[at + 2] - 8388607)
				at += 3
			row.append(three)
		rows.append(row)
	return rows


# From here on, all is written from the brain. `v` holds every number in one decision.


# The network's inputs, and the memory for the next row.
func _measure(v):
<<MEASURE>>


# The network.
func _weigh(v):
<<WEIGH>>


# The odds of each choice.
func _score(v):
<<SCORE>>


# The actions, given the dice.
func _draw(v):
<<DRAW>>


const CONSTANTS = [
<<CONSTANTS>>
]

# The numbers of cells that are read out of order.
const P = [
<<PLACES>>
]

# The weights, each in three bytes.
const WEIGHTS = [
<<WEIGHTS>>
]
