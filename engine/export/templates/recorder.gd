# Records a play table for `touchline clone learn`. Written by Touchline.
#
#   var recorder = load("res://this_file.gd").new("res://recordings/me.csv", ["move", "jump"])
#   recorder.add(game, time, state, action)  # at a steady rate, with `time` in seconds
#
# Each row is added to the file at once. Give the same columns in every row, with null for
# whatever is absent. Put an empty file called .gdignore in that folder, or the editor will take
# the table for a translation. An exported game can write only to a "user://" path.

enum { READ = 1, WRITE = 2, READ_WRITE = 3 }

# Godot 3 and Godot 4 open files through classes that the other cannot even parse.
const OPENERS = {
	3: "func open(path, mode):\n\tvar file = File.new()\n\treturn file if file.open(path, mode) == OK else null",
	4: "func open(path, mode):\n\treturn FileAccess.open(path, mode)",
}
const STRING_NAME = 21  # a type that only Godot 4 has, as for a node's name

var _path
var _actions
var _player
var _header = ""
var _opener
var _major = Engine.get_version_info()["major"]


func _init(path, actions, player = null):
	_path = path
	_actions = actions
	_player = player
	var opening = GDScript.new()
	opening.source_code = OPENERS[3 if _major < 4 else 4]
	opening.reload()
	_opener = opening.new()
	var file = _opener.open(path, READ)
	if file != null:
		_header = file.get_line()
		file.close()


func add(game, time, state, action, player = null):
	var row = {"game": str(game), "time": round(time * 1000000.0) / 1000000.0}
	if player != null or _player != null:
		row["player"] = _player if player == null else player
	var given = {}
	for key in state:
		given[str(key)] = state[key]
	var names = given.keys()
	names.sort()
	for name in names:
		if name.to_lower() in ["game", "time", "player"] or name in _actions:
			return _refuse("'%s' cannot be a column of state; rename it" % name)
		row[name] = given[name]
	for name in _actions:
		if not action.has(name):
			return _refuse("the action has no '%s'; give it in every row" % name)
		row[name] = action[name]
	var header = ""
	var line = ""
	for name in row:
		var cell = _cell(row[name])
		if cell == null:
			return _refuse("'%s' is %s; give a word, null or a number up to 1e12" % [name, row[name]])
		header += "," + _cell(str(name))
		line += "," + cell
	header = header.trim_prefix(",")
	if _header != "" and header != _header:
		return _refuse("this row has the columns %s, but the table has %s" % [header, _header])
	var file = _opener.open(_path, WRITE if _header == "" else READ_WRITE)
	if file == null:
		return _refuse("it cannot be written; check that its folder is there")
	file.seek_end()
	file.store_string((header + "\n" if _header == "" else "") + line.trim_prefix(",") + "\n")
	file.close()
	_header = header
	return true


# The file is never left open, so this is only for likeness with the other languages.
func close():
	pass


func _cell(value):
	if value == null or (value is float and is_nan(value)):
		return ""
	if value is bool or value is int:
		return str(value).to_lower()
	if value is float:
		return ("%.10f" % value).rstrip("0").rstrip(".") if abs(value) <= 1e12 else null
	if not (value is String or (_major >= 4 and typeof(value) == STRING_NAME)):
		return null
	var text = str(value).replace("\r", " ").replace("\n", " ")
	if text != "" and text[0] in "=+-@\t":  # or a spreadsheet takes it for a formula
		text = "'" + text
	return "\"" + text.replace("\"", "\"\"") + "\"" if "," in text or "\"" in text else text


func _refuse(problem):
	push_error("%s: %s" % [_path, problem])
	return false
