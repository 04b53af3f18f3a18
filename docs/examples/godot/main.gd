# Collect coins with the arrow keys. Your play is saved in recordings/. Once there is a clone.gd,
# your clone collects its own coins beside you. docs/own-game.md has the steps.
extends Node2D

const FIELD = Vector2(1000, 580)
const SPEED = 260.0  # pixels a second
const FRAMES_A_ROW = 6  # ten decisions a second

var recorder = load("res://recorder.gd").new("res://recordings/coins.csv", ["across", "down"])
var runners = []
var scores = Label.new()
var game = 0
var frame = 0


func _ready():
	randomize()
	game = randi()
	add_child(scores)
	add_runner("You", Color(1.0, 0.78, 0.0), null)
	if ResourceLoader.exists("res://clone.gd"):
		add_runner("Clone", Color(0.55, 0.45, 1.0), load("res://clone.gd").new(game))


func _physics_process(delta):
	var text = ""
	for runner in runners:
		if frame % FRAMES_A_ROW == 0:
			decide(runner)
		runner.body.position += runner.way * SPEED * delta
		if runner.body.position.distance_to(runner.coin.position) < 30:
			runner.coins += 1
			runner.coin.position = anywhere()
		text += "%s: %d   " % [runner.title, runner.coins]
	scores.text = text
	frame += 1


# You and the clone are given the same state, and answer with the same actions.
func decide(runner):
	var at = runner.body.position
	var coin = runner.coin.position
	var state = {"self_x": at.x, "self_y": at.y, "coin_x": coin.x, "coin_y": coin.y}
	var action
	if runner.clone:
		action = runner.clone.act(state)
	else:
		action = {"across": axis("ui_left", "ui_right"), "down": axis("ui_up", "ui_down")}
		recorder.add(game, frame / 60.0, state, action)
	runner.way = Vector2(action["across"], action["down"]).normalized()


func axis(less, more):
	return int(Input.is_action_pressed(more)) - int(Input.is_action_pressed(less))


func add_runner(title, colour, clone):
	var runner = {"title": title, "clone": clone, "coins": 0, "way": Vector2()}
	runner["body"] = add_square(colour, 16)
	runner["coin"] = add_square(colour, 7)
	runners.append(runner)


func add_square(colour, size):
	var square = Polygon2D.new()
	square.polygon = [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]
	square.scale = Vector2(size, size)
	square.color = colour
	square.position = anywhere()
	add_child(square)
	return square


func anywhere():
	return FIELD * Vector2(0.05 + 0.9 * randf(), 0.1 + 0.85 * randf())
