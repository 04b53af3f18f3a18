# Carries out the calls in calls.json, and writes what they return to answers.json.
extends SceneTree

var player
var recorder


func _init():
	var file = File.new()
	file.open("res://calls.json", File.READ)
	var calls = parse_json(file.get_as_text())
	var answers = []
	for each in calls:
		answers.append(answer(each.pop_front(), each))
	file.open("res://answers.json", File.WRITE)
	file.store_string(to_json(answers))
	file.close()
	quit()


func answer(name, given):
	if name == "new":
		player = load("res://Mine.gd").new(int(given[0]))
	elif name == "record":
		recorder = load("res://Tables.gd").new("res://" + given[0], given[1])
	elif name in ["add", "close"]:
		recorder.callv(name, given)
	elif name == "time":
		var total = 0.0
		for state in given[0]:  # singly, since a whole round would seldom go uninterrupted
			var least = INF
			for _round in range(given[1]):
				var start = OS.get_ticks_usec()
				player.act(state)
				least = min(least, OS.get_ticks_usec() - start)
			total += least
		return {"microseconds": total / given[0].size()}
	else:
		return player.callv(name, given)
