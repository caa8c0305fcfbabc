Buenos días, ¿cómo estás?
Estoy muy bien, gracias.
Me llamo Ana y vivo en Madrid.
Mi hermano trabaja en un hospital.
Mi hermana vive cerca de la playa.
Mis padres tienen una casa en el campo.
Tengo dos hermanos y una hermana.
Mi abuela tiene ochenta años.
Mi abuelo lee el periódico todas las mañanas.
Los niños están jugando en el jardín.
Mi madre es profesora de música.
Mi padre prepara la cena los domingos.
Nuestra hija quiere un perro.
Nuestro hijo está aprendiendo a leer.
¿Dónde vive tu familia?
Mi tía viene a vernos el sábado.
Mi tío tiene una tienda en el centro.
El bebé está durmiendo en nuestra habitación.
Mi marido no sabe cocinar.
Mi mujer habla tres idiomas.
Hoy es el cumpleaños de mi madre.
Vamos a visitar a mis abuelos este verano.
Mi primo se casa en junio.
Toda la familia come junta en Navidad.
¿Cuántos años tiene tu hijo?
Mi hija tiene seis años.
Tu hermana es muy simpática.
Mi hermano es más alto que mi padre.
Llamo a mi madre todos los días.
Mis hijos van al colegio en autobús.
Esta es una foto de mi familia.
Mi abuela siempre tiene galletas en la cocina.
Mis padres se conocieron en la universidad.
Quiero pasar más tiempo con mis hijos.
Mi hermana está esperando un bebé.
Los vecinos tienen tres gatos.
Mi padre nació en un pueblo pequeño.
¿Tienes una foto de tu perro?
Mi madre está hablando con el médico.
Ayer cené con mi hermano y su novia.
La casa tiene un jardín muy grande.
La cocina es pequeña, pero tiene mucha luz.
Las llaves están encima de la mesa.
¿Puedes cerrar la ventana, por favor?
Tengo que limpiar el baño.
El gato está debajo de la cama.
No encuentro mis gafas.
Hay una araña en la ducha.
La lavadora no funciona desde el lunes.
Necesitamos una nevera nueva.
Vivimos en el tercer piso.
El ascensor no funciona.
Apaga la luz antes de salir.
¿Quién ha dejado la puerta abierta?
Voy a pintar mi habitación este fin de semana.
El sofá es viejo, pero es muy cómodo.
Hay toallas limpias en el armario.
No hay agua caliente.
El alquiler es demasiado caro.
Estamos buscando un piso cerca del centro.
Pon los platos en la mesa.
¿Puedes sacar la basura?
Las plantas necesitan agua.
Mi habitación está al lado del baño.
Desde la ventana se ve el mar.
Alguien está llamando a la puerta.
El perro duerme en el sofá.
Hemos comprado una mesa y cuatro sillas.
La calle es muy tranquila por la noche.
Los vecinos hacen mucho ruido.
He perdido las llaves del coche.
El suelo de la cocina está mojado.
Tienes que hacer la cama.
Hay un árbol detrás de la casa.
La ropa todavía no está seca.
¿Dónde está el mando de la televisión?
Esta silla está rota.
Nuestro piso tiene dos dormitorios.
Voy a lavar los platos después de cenar.
El salón es la habitación más grande de la casa.
Quiero un café con leche, por favor.
La sopa está muy caliente.
No como carne, pero me gusta el pescado.
¿Qué quieres para cenar?
Hay queso y huevos en la nevera.
El pan de esta panadería es muy bueno.
Tengo mucha hambre.
¿Quieres un vaso de agua?
La cena está lista.
Voy a hacer una tarta de chocolate.
Necesito tres huevos y un poco de harina.
Este vino es de Chile.
A mi hijo no le gustan las verduras.
Siempre desayuno fruta y café.
¿Puedes pasarme la sal?
El arroz con pollo es mi plato favorito.
No tenemos leche.
Las manzanas están en la cocina.
Prefiero el té sin azúcar.
Esta ensalada necesita más aceite.
Mi abuela hace la mejor sopa del mundo.
Corta las cebollas y los tomates.
El pollo está en el horno.
Los niños quieren pizza otra vez.
¿Te gusta la comida italiana?
Me gusta cocinar para mis amigos.
El café está frío.
Hoy vamos a comer en el jardín.
Las naranjas son muy dulces este año.
Nunca bebo café por la noche.
¿Hay algo de comer?
He comido demasiado.
Este queso huele muy fuerte.
Tienes que probar esta tarta.
Mi padre está preparando el desayuno.
Quiero aprender a hacer pan.
La leche está en la nevera.
¿Quién se ha comido mi bocadillo?
En verano comemos mucha fruta.
Necesito un cuchillo más grande.
Una mesa para dos, por favor.
¿Puede traernos la cuenta?
El restaurante abre a las ocho.
El camarero es muy amable.
Me gustaría reservar una mesa para esta noche.
¿Cuál es el plato del día?
La comida estaba deliciosa.
Para mí, el pescado con patatas.
¿Tienen algo sin carne?
Queremos una botella de vino tinto.
Este restaurante es caro, pero la comida es excelente.
¿Podemos sentarnos cerca de la ventana?
Soy alérgico a las nueces.
De postre quiero un helado.
El bar está lleno de gente.
Dos cervezas y un zumo de naranja, por favor.
Este tenedor está sucio.
¿Puedo pagar con tarjeta?
Hay un restaurante nuevo en mi calle.
Anoche cenamos en un restaurante chino.
Todavía estamos esperando la comida.
Me gustaría una taza de té.
La cafetería está enfrente de la estación.
¿Está libre esta silla?
No quiero nada más, gracias.
El desayuno está incluido en el precio.
¿Podemos ver el menú?
La carne está un poco seca.
Mi amigo quiere una ensalada y una botella de agua.
La cocina cierra a las once.
¿Cuánto cuesta esta camisa?
Estos zapatos son demasiado pequeños.
Estoy buscando un regalo para mi madre.
La tienda cierra a las nueve.
Voy al supermercado, ¿necesitas algo?
No tengo suficiente dinero.
¿Tiene este vestido en azul?
El mercado abre los sábados por la mañana.
Quiero comprar un abrigo para el invierno.
La fruta es más barata en el mercado.
¿Dónde puedo comprar sellos?
Necesito una bolsa, por favor.
He olvidado la cartera en casa.
Esta chaqueta cuesta cincuenta euros.
Me gusta el color, pero es demasiado grande.
Un kilo de tomates, por favor.
Las tiendas están cerradas los domingos.
Ayer compré un libro para mi padre.
Hay mucha gente en el supermercado.
Tenemos que comprar pan y leche.
¿Puedo probarme estos pantalones?
El precio del aceite ha subido mucho.
Mi hermana compró un vestido rojo.
Aquí tiene su cambio.
Solo estoy mirando, gracias.
Quiero devolver esta lámpara.
El banco está al lado de la farmacia.
Mi tarjeta no funciona.
¿Puedes prestarme diez euros?
Estamos ahorrando para comprar una casa.
Este reloj fue un regalo de mi abuelo.
Los niños necesitan zapatos nuevos.
No me gusta ir de compras.
La camisa blanca está sucia.
¿Dónde compraste ese sombrero?
Siempre compro el pan en la misma tienda.
Las flores son para mi abuela.
Este bolso es muy bonito.
Tengo que ir al banco esta mañana.
Todo es más caro en la ciudad.
¿Dónde está la estación de tren?
El tren sale a las siete.
El autobús llega en diez minutos.
Quiero un billete para Barcelona.
Hemos perdido el último tren.
El aeropuerto está lejos de la ciudad.
Mi maleta es muy pesada.
¿A qué hora sale el avión?
No encuentro mi pasaporte.
El hotel está cerca de la playa.
Tengo una reserva para tres noches.
La habitación es pequeña, pero está limpia.
Vamos a viajar a México en agosto.
¿Puede llamar un taxi, por favor?
El viaje dura cuatro horas.
Prefiero viajar en tren.
Nunca he estado en Italia.
El vuelo tiene dos horas de retraso.
¿Este autobús va al centro?
Necesitamos un mapa de la ciudad.
El museo está cerrado los lunes.
El año pasado fuimos a Portugal.
Me gustaría una habitación con vistas al mar.
Los billetes están en mi bolso.
¿Cuánto cuesta el billete?
Estamos de vacaciones hasta el lunes.
Hay muchos turistas en verano.
Queremos alquilar un coche para el fin de semana.
El barco sale del puerto a las diez.
Todavía tengo que hacer la maleta.
¿Hay un hotel barato cerca de aquí?
Mis amigos llegan mañana por la tarde.
La ciudad es muy bonita en primavera.
Pasamos una semana en las montañas.
¿Puedo dejar mi maleta aquí?
El próximo tren sale en media hora.
Tengo miedo de volar.
El hotel tiene piscina y un buen restaurante.
Quiero ver el castillo y la catedral.
Este es mi primer viaje a España.
Gire a la derecha después del puente.
La farmacia está a la izquierda.
Siga todo recto hasta la plaza.
Perdone, ¿dónde está el baño?
Creo que estamos perdidos.
La parada de autobús está delante del colegio.
¿Está lejos la playa?
Podemos ir a pie.
Hay mucho tráfico esta mañana.
No puedes aparcar aquí.
Mi coche está en el garaje.
Voy al trabajo en bicicleta.
La biblioteca está detrás de la iglesia.
El metro es más rápido que el autobús.
Necesitamos gasolina.
Mi hermano conduce demasiado rápido.
La carretera está cerrada por la nieve.
¿Cómo se llama esta calle?
Hay un parque al final de la calle.
El puente es muy antiguo.
Te espero en la estación.
El río pasa por el centro de la ciudad.
Estoy esperando el autobús.
¿Puedes llevarme al aeropuerto?
Mi bicicleta tiene una rueda pinchada.
El taxi está esperando en la puerta.
Estoy aprendiendo a conducir.
El hospital está a cinco minutos de aquí.
Ten cuidado al cruzar la calle.
No hay autobuses después de medianoche.
Hoy hace mucho calor.
Mañana va a llover.
Hace frío en esta habitación.
Está nevando en las montañas.
No olvides el paraguas.
El cielo está muy gris.
Me gusta caminar bajo la lluvia.
Ayer hizo mucho viento.
El invierno es muy largo aquí.
Si hace buen tiempo, iremos a la playa.
Está lloviendo otra vez.
El sol sale a las seis en verano.
Anoche hubo una tormenta.
El agua del mar está fría.
En otoño los días son más cortos.
¿Qué tiempo hace en Londres?
Hace sol, pero hace frío.
Los niños quieren jugar en la nieve.
Aquí nunca nieva.
La primavera es mi estación favorita.
Necesitas un abrigo porque hace frío.
Hay muchas nubes en el cielo.
Llueve mucho en el norte.
En el sur hace calor todo el año.
Es un día perfecto para ir al parque.
Trabajo en una oficina en el centro.
Tengo una reunión a las diez.
Mi jefe está de vacaciones.
Hoy tengo mucho trabajo.
Tenemos que terminar el informe antes del viernes.
Mi ordenador es muy lento.
¿Puedes enviarme el documento?
La reunión empieza en cinco minutos.
Estoy buscando trabajo.
Mi hermana trabaja en un banco.
Los viernes trabajo desde casa.
La impresora no tiene papel.
¿A qué hora terminas de trabajar?
Me gusta mi trabajo, pero estoy cansado.
La empresa tiene veinte empleados.
Necesito hablar con mi jefe.
Mañana no tengo que trabajar.
He recibido tu mensaje.
La oficina está cerrada hoy.
Mis compañeros son muy amables.
Tengo una entrevista el martes.
El proyecto es más difícil de lo que pensaba.
¿Podemos hablar después de la reunión?
Voy a llegar tarde al trabajo.
Mi padre trabaja por la noche.
El cliente quiere una respuesta hoy.
Empiezo un nuevo trabajo en septiembre.
Necesito unas vacaciones.
¿Dónde trabaja tu marido?
Ella es médica y él es cocinero.
He olvidado mi contraseña.
Mi teléfono no tiene batería.
¿Cuál es tu número de teléfono?
Te llamo más tarde.
Internet no funciona en mi habitación.
¿Puedo usar tu teléfono?
Voy a escribir una carta a mi abuela.
El paquete llegó esta mañana.
No te oigo bien.
Envíame las fotos cuando puedas.
La clase empieza a las nueve.
Tengo un examen mañana.
El profesor habla muy rápido.
Estoy estudiando inglés.
No entiendo esta palabra.
¿Puedes repetir la pregunta?
Los niños tienen que hacer los deberes.
Mi hija estudia medicina en la universidad.
El examen fue muy fácil.
Necesito un bolígrafo y un papel.
Hay veinte estudiantes en mi clase.
Este libro es muy interesante.
¿Hablas español?
Hablo un poco de francés.
Quiero aprender alemán.
La biblioteca abre a las ocho y media.
No sé la respuesta.
¿Qué significa esta frase?
Por favor, habla más despacio.
La profesora está contenta con mi trabajo.
El colegio está cerca de nuestra casa.
Tengo que estudiar esta noche.
Las matemáticas son difíciles para mí.
Mi hijo ha aprobado todos los exámenes.
El curso termina en mayo.
¿Puedes ayudarme con los deberes?
Los estudiantes están en la biblioteca.
Tengo una pregunta.
Es importante practicar todos los días.
Escribe tu nombre y tu dirección aquí.
Me duele la cabeza.
Necesito ver a un médico.
Mi hijo tiene fiebre.
Tengo una cita con el dentista el jueves.
Hoy me siento mucho mejor.
Tienes que beber más agua.
Mi abuelo está en el hospital.
¿Hay una farmacia cerca de aquí?
No puedo dormir por la noche.
El médico dice que necesito descansar.
Estoy muy cansada hoy.
Toma esta medicina después de comer.
Mi hermano se rompió la pierna.
Me duele la espalda cuando camino.
Quiero dejar de fumar.
Mi madre está enferma.
Lávate las manos antes de comer.
La enfermera viene en un momento.
Tengo un resfriado y no puedo ir al trabajo.
Caminar es bueno para la salud.
Me gusta leer antes de dormir.
¿Quieres ir al cine esta noche?
La película empieza a las ocho.
Mi hermano toca la guitarra.
Los sábados juego al fútbol con mis amigos.
Me encanta esta canción.
Vamos a ver el partido en casa.
Nuestro equipo ganó ayer.
Tengo dos entradas para el concierto.
No sé bailar.
Mi hija está aprendiendo a nadar.
¿Qué tipo de música te gusta?
Estoy leyendo un libro sobre la historia de España.
La película fue demasiado larga.
Corro en el parque todas las mañanas.
La fiesta es el sábado por la noche.
¿Has visto esta película?
Mi madre canta muy bien.
No veo mucho la televisión.
La piscina está abierta todo el verano.
Vamos a dar un paseo por la playa.
Me gusta escuchar música en el coche.
El concierto fue fantástico.
Mi abuelo juega a las cartas con sus amigos.
¿Quieres jugar al tenis mañana?
El museo es gratis los domingos.
Voy al gimnasio dos veces por semana.
El libro es mejor que la película.
La música está demasiado alta.
Ayer fuimos al teatro.
¿Qué hora es?
Son las tres y media.
Me levanto a las siete todos los días.
Hoy es miércoles.
No tengo tiempo ahora.
Nos vemos el lunes.
Es demasiado tarde para llamar.
Mi cumpleaños es en marzo.
Siempre llegas tarde.
Espera un momento, por favor.
Normalmente cenamos a las nueve.
Los niños se acuestan temprano.
La semana que viene estoy libre.
¿Qué vas a hacer este fin de semana?
Voy a quedarme en casa.
Tenemos mucho tiempo.
Llegué a casa a medianoche.
Me ducho antes del desayuno.
Ayer fue un día muy largo.
Tengo que salir en cinco minutos.
Muchas gracias por tu ayuda.
Lo siento, no puedo ir.
No te preocupes, todo está bien.
¡Feliz cumpleaños!
Encantado de conocerte.
¿De dónde eres?
Soy de Argentina, pero vivo en España.
Buenas noches y hasta mañana.
Creo que tienes razón.
No estoy de acuerdo contigo.
Es una buena idea.
¿Por qué estás triste?
Estoy muy contento de verte.
Te echo de menos.
¡Qué sorpresa!
No sé qué hacer.
¿Puedo hacerte una pregunta?
Eso no es verdad.
Espero que estés bien.
Gracias por el regalo.
Mi mejor amigo vive en Londres.
¿Quieres venir con nosotros?
Carlos está enfadado conmigo.
María siempre dice la verdad.
No recuerdo su nombre.
Tenemos un problema.
¿Qué ha pasado?
Necesito tu ayuda.
Buena suerte con el examen.
Es difícil de explicar.
El perro quiere salir al jardín.
Hay un pájaro en la ventana.
Nuestro gato es negro y muy gordo.
Mi tío tiene caballos y vacas.
Los pájaros cantan por la mañana.
Hay muchos peces en el río.
Tengo que llevar al perro al veterinario.
Las flores del jardín son amarillas.
Este árbol tiene más de cien años.
El lago está al otro lado del bosque.
Por la noche podemos ver las estrellas.
El gato no quiere comer.
Mi abuelo cultiva tomates en el jardín.
La luna está muy bonita esta noche.
Los niños tienen miedo del perro.
Cuando era niño, vivía cerca del mar.
Ayer vi a tu hermano en el mercado.
La semana pasada estuve en París.
Mi padre compró un coche nuevo.
Anoche no dormí bien.
El tren llegó tarde otra vez.
¿Qué hiciste ayer?
Fui al cine con mi hermana.
La tienda estaba cerrada.
Había mucha gente en la fiesta.
Mi madre me llamó esta mañana.
Encontré tus llaves en el coche.
No sabía que estabas aquí.
Compramos esta casa hace diez años.
El hotel era viejo y ruidoso.
Hablé con el profesor después de la clase.
Mi abuela trabajaba en una fábrica.
Perdí mi teléfono en el autobús.
Los niños comieron toda la tarta.
¿Por qué no viniste a la fiesta?
Estaba cansado y me fui a casa.
Pedro llegó hace una hora.
El verano pasado aprendí a nadar.
Dejé el paraguas en el restaurante.
La reunión fue muy aburrida.
Mi hermana me dio este libro.
No había nadie en la oficina.
Comimos pescado en un restaurante cerca del puerto.
Ayer trabajé hasta las diez.
El médico me dijo que no es nada grave.
Ya he terminado los deberes.
¿Has hablado con tu madre?
Todavía no he visto el museo.
Hemos vendido el coche.
He comprado flores para la mesa.
¿Has estado en Francia?
Mi hermano ha encontrado trabajo.
El autobús ya ha salido.
He hecho café, ¿quieres una taza?
Nunca he visto tanta nieve.
Alguien ha roto la ventana.
Hemos reservado una habitación en un hotel pequeño.
¿Has visto mis zapatos?
He leído este libro dos veces.
Mis padres han llegado bien.
Mañana voy a levantarme temprano.
El año que viene queremos ir a Japón.
Mi hija va a estudiar en Londres.
Estaré en casa toda la tarde.
La cena estará lista en veinte minutos.
¿Cuándo vas a visitar a tus padres?
Vamos a comprar una cama nueva.
Si llueve, podemos ir al museo.
Creo que va a nevar esta noche.
Mis amigos van a abrir un restaurante.
Volveré antes de las seis.
El próximo mes tengo vacaciones.
Voy a llamar al médico.
Algún día quiero vivir en el campo.
La fiesta será en casa de Laura.
¿Puedes abrir la puerta? Tengo las manos llenas.
No puedo ir porque tengo que trabajar.
Me gusta esta ciudad porque es muy tranquila.
Quiero ir a la playa, pero está lloviendo.
Si tienes hambre, hay sopa en la cocina.
Llámame cuando llegues al hotel.
Mi madre dice que el tren es más cómodo.
No sé dónde está mi abrigo.
Creo que la tienda está abierta.
Es mejor salir temprano.
Aunque es caro, voy a comprarlo.
Estoy contenta porque mañana es viernes.
¿Sabes dónde está el mercado?
El hombre que vive al lado es médico.
La mujer del abrigo verde es mi profesora.
Puedes dormir en el sofá si quieres.
Siempre leo en el tren.
No tenemos coche, así que vamos en autobús.
Mientras tú cocinas, yo pongo la mesa.
Dicen que este restaurante es muy bueno.
Mi hermano quiere vender su bicicleta.
Mi hermana necesita un ordenador nuevo.
Mi padre está en el jardín con los niños.
Mi madre quiere aprender inglés.
Mis padres viven en un pueblo cerca de Sevilla.
Mi amiga trabaja en la biblioteca.
Tu padre está al teléfono.
Tus amigos están esperando en la calle.
Su casa está cerca del río.
Nuestros vecinos son de Colombia.
Mi novio está preparando la cena.
Mi novia vive en otra ciudad.
Mi hijo quiere ser piloto.
Mi abuela no puede subir las escaleras.
Mi jefe quiere hablar contigo.
Mis abuelos viven con nosotros.
Mi mujer está trabajando en el salón.
Mi marido siempre pierde las llaves.
Tu madre tiene razón.
Mi tía vive sola con dos gatos.
¿Dónde están los niños?
¿Dónde están mis llaves?
¿Dónde está la parada de autobús?
¿Dónde puedo aparcar el coche?
¿Dónde quieres comer hoy?
¿Cuándo empieza el partido?
¿Cuándo es tu cumpleaños?
¿Quién es ese hombre?
¿Quién quiere más café?
¿Qué estás haciendo?
¿Qué estás leyendo?
¿Qué quieres beber?
¿Qué hay en la caja?
¿Cómo está tu padre?
¿Cómo fue el viaje?
¿Cuánto cuesta una habitación para dos personas?
¿Cuántos hijos tienes?
¿Cuál es tu color favorito?
¿Por qué está llorando el bebé?
¿A qué hora abre el banco?
¿Tienes tiempo para un café?
¿Tienes un bolígrafo?
¿Necesitas ayuda con la maleta?
¿Puedo abrir la ventana?
¿Puedes comprar huevos en el supermercado?
¿Podemos ir al parque después de comer?
¿Te gusta vivir aquí?
¿Hay leche en la nevera?
¿Es este tu abrigo?
¿Estás listo para salir?
El coche rojo es de mi hermano.
La casa blanca tiene una puerta azul.
Quiero una camisa blanca para la boda.
Tengo un gato negro y un perro blanco.
Vivimos en una ciudad pequeña.
Es un libro muy largo.
Necesito una maleta grande.
Mi teléfono nuevo hace buenas fotos.
La iglesia es el edificio más antiguo del pueblo.
Es una pregunta difícil.
Prefiero el vino blanco con el pescado.
Mi hija tiene los ojos verdes.
Tu vestido nuevo es muy bonito.
Tenemos una cocina pequeña.
Quiero un vaso de agua fría.
Ella tiene el pelo largo y negro.
Es una ciudad grande y moderna.
Los zapatos negros están debajo de la silla.
Hoy tengo una reunión importante.
Estamos buscando un restaurante barato.
El agua está demasiado fría para nadar.
La cama es muy cómoda.
La puerta está cerrada.
La nevera está vacía.
El tren está lleno.
El baño está ocupado.
Las ventanas están muy sucias.
Los tomates todavía están verdes.
El té está listo.
Mi coche es viejo, pero funciona bien.
Este café es demasiado fuerte para mí.
La playa es muy bonita por la mañana.
El parque está lleno de niños.
Tu idea es muy interesante.
Las calles son estrechas en el centro.
Este ejercicio es fácil.
El pescado es muy fresco aquí.
La vida es más tranquila en el campo.
Mi piso es más pequeño que el tuyo.
El avión es más caro que el tren.
Quiero hablar con el director.
Quiero cambiar de habitación.
No quiero salir esta noche.
No quiero llegar tarde.
Queremos ver una película después de cenar.
Necesito comprar un regalo para mi sobrino.
Necesito dormir un poco.
Necesitamos más sillas para la fiesta.
Tengo que llamar a mi hermana.
Tengo que pagar el alquiler mañana.
Tenemos que esperar aquí.
Tenemos que limpiar la casa antes de la fiesta.
Tienes que cambiar de tren en Valencia.
Mi hermano tiene que trabajar el domingo.
Me gustaría vivir cerca del mar.
Me gustaría abrir una cuenta.
Puedo ayudarte mañana por la mañana.
No puedo abrir esta botella.
Podemos comer algo en la estación.
Deberías hablar con un médico.
Deberíamos salir ahora.
Puedes usar mi ordenador.
No podemos esperar más.
Me gustan los perros, pero prefiero los gatos.
No me gusta el café sin leche.
Me encanta el olor del pan recién hecho.
A mi padre le gusta pescar en el río.
A los niños les gusta el chocolate.
Nos gusta viajar en invierno.
Odio esperar en el aeropuerto.
Hay un mensaje para ti.
Hay un supermercado al lado del hotel.
Hay una carta en la mesa.
Hay dos baños en la casa.
No hay pan para el desayuno.
Hay un error en la cuenta.
Hay un concierto en la plaza esta noche.
No hay nada en la televisión.
Hay un tren cada hora.
Hay demasiados coches en esta ciudad.
Estoy en el tren, llego a las cinco.
Estoy escribiendo un correo a mi jefe.
Estoy limpiando la cocina.
Estamos viendo una película.
Estamos en el restaurante de la esquina.
Los niños están durmiendo.
Mi hermana está estudiando en su habitación.
El perro está jugando con una pelota.
Mi abuelo está escuchando la radio.
El teléfono está sonando.
Pablo está buscando sus gafas.
Lucía está leyendo en el jardín.
El agua está hirviendo.
Mis padres están viajando por Europa.
Estoy pensando en cambiar de trabajo.
Cierra la puerta, que hace frío.
Ven aquí un momento.
Siéntate, por favor.
No toques eso, está caliente.
Dame la mano.
Mira esta foto.
Abre el libro por la página diez.
Pon la leche en la nevera.
No olvides comprar pan.
Dime la verdad.
Trae una chaqueta para la noche.
Deja los zapatos en la puerta.
Date prisa, el tren sale pronto.
Enciende la luz, por favor.
Firme aquí, por favor.
Hola, soy tu nuevo vecino.
Buenas tardes, ¿en qué puedo ayudarle?
Sí, claro, no hay problema.
No, gracias, ya he comido.
Lo siento, llego tarde.
Gracias por la cena, estaba muy buena.
Bienvenidos a nuestra casa.
¡Que tengas un buen día!
Adiós, nos vemos pronto.
Perdone, ¿habla inglés?
El lunes tengo clase de español.
El martes vamos a cenar con mis padres.
El miércoles es fiesta.
El jueves no puedo, pero el viernes sí.
El domingo vamos a la playa.
En enero hace mucho frío.
Las clases empiezan en octubre.
En julio la ciudad está vacía.
Mi hijo nació en abril.
En diciembre visitamos a la familia.
La farmacia cierra a las dos.
El avión llega a las cuatro.
El partido termina a las seis.
El supermercado abre a las nueve.
El autobús sale a las doce.
El libro cuesta quince euros.
Mi hermana tiene treinta años.
Somos cinco en casa.
El pueblo está a cuarenta kilómetros de la costa.
Trabajo ocho horas al día.
El fontanero viene mañana a arreglar la ducha.
La calefacción no funciona y tenemos frío.
Mi padre puede arreglar tu bicicleta.
Se ha ido la luz en todo el edificio.
Nos mudamos el mes que viene.
Estas cajas son muy pesadas.
El espejo está en el dormitorio.
Quiero poner una lámpara al lado de la cama.
Los vasos están en el armario de la cocina.
Necesito otra manta.
El balcón da al parque.
No queda jabón en el baño.
Tu chaqueta está en mi coche.
El periódico está en el salón.
Mis libros están en el suelo.
La boda es en una iglesia pequeña.
Hemos invitado a todos nuestros amigos.
Voy a llevar una botella de vino a la fiesta.
Bailamos toda la noche.
La tarta es para tu cumpleaños.
Este regalo es para ti.
Todos están invitados.
¿Puedo llevar a un amigo?
La fiesta terminó muy tarde.
Conocí a mi mujer en una boda.
Tengo sed, ¿hay agua?
Los niños tienen sueño.
Estoy un poco nervioso.
Estamos muy contentos con el piso.
Mi madre está preocupada por mi hermano.
Estoy ocupado esta semana.
No estoy seguro.
Estoy orgullosa de ti.
Estamos cansados después del viaje.
Tienes mucha suerte.
Él vive en Barcelona con su familia.
Ella trabaja en una tienda de ropa.
Ellos tienen una casa en la playa.
Él no habla español.
Ella quiere comprar un piso.
Ellos no tienen hijos.
Él es mi mejor amigo.
Ella está en la oficina hasta las cinco.
Yo también quiero ir.
Nosotros vivimos al otro lado del río.
A veces como en la oficina.
Casi nunca bebo vino.
Mi padre siempre lee después de cenar.
A menudo vamos al mercado juntos.
Quizás mañana sea mejor.
Nadie sabe dónde está el gato.
Todo el mundo quiere ir a la playa.
Solo tengo cinco euros.
Ahora vivo con mi hermana.
Por fin es viernes.
Esta mañana he ido al mercado con mi madre.
Después del trabajo voy a nadar a la piscina.
Mi hermano y yo compartimos una habitación.
El autobús para delante de mi casa.
Cuando hace calor, dormimos con la ventana abierta.
El café de la estación es caro y malo.
Mi madre compra la fruta en el mercado.
Voy a preparar una ensalada con tomates y queso.
No tengo hambre, pero quiero un té.
El profesor de mi hijo es muy joven.
Si quieres, podemos ir en mi coche.
La estación está a diez minutos a pie.
Los domingos desayunamos en la cama.
Tengo que devolver estos libros a la biblioteca.
El gato duerme todo el día.
Mi amigo tiene un barco pequeño.
No me gusta conducir por la noche.
Vamos a pasar la Navidad con mis padres.
La película es muy divertida.
El médico llega a las once.
Quiero enviar este paquete a Francia.
Correos está enfrente del banco.
Mi hija dibuja muy bien.
Necesito cortarme el pelo.
El hotel no tiene ascensor.
Hay una fuente en el centro de la plaza.
Siempre hay cola en esta panadería.
Mi abuela me enseñó a cocinar.
No entiendo el problema.
La llave está debajo de la planta.
Este verano voy a trabajar en un hotel.
Mi padre nunca bebe cerveza.
¿Puedes esperar cinco minutos?
La comida del hospital no es muy buena.
El perro de los vecinos ladra toda la noche.
Me gusta el mar en invierno.
No tengo dinero para un taxi.
Mi hermana habla inglés y francés.
Vamos a cenar en casa esta noche.
El niño quiere un vaso de leche.
La niña está jugando con su hermano.
He dejado mi teléfono en la oficina.
Las vacaciones empiezan la semana que viene.
El precio es muy bueno.
¿Quieres compartir una pizza?
Mi tío vive en México desde hace veinte años.
Tengo que estar en el aeropuerto a las seis.
Esta sopa necesita un poco de sal.
El centro está lleno de turistas.
No puedo ver nada sin mis gafas.
Mi madre trabaja en un colegio.
Creo que el autobús es más barato.
Ayer compré pescado y verduras.
El jardín está lleno de flores en mayo.
¿Puedes cuidar de mi gato este fin de semana?
Los niños no quieren ir a la cama.
El museo tiene una cafetería muy agradable.
Estoy buscando la salida.
Tu hermano es muy divertido.
No sé si tengo tiempo.
Me gustaría aprender a tocar el piano.
El tren a Madrid sale del andén dos.
Hoy no hay clase.
Mi ordenador no funciona y necesito trabajar.
Vamos a necesitar más pan.
La ventana de mi habitación no cierra bien.
Mi abuelo camina una hora todos los días.
¿Hay un banco en esta calle?
El pueblo tiene una iglesia y dos bares.
Prefiero trabajar por la mañana.
Mis amigos quieren ir al concierto.
Esta mesa es demasiado grande para la cocina.
No conozco a nadie en esta ciudad.
El desayuno es a las ocho.
Tenemos una reserva a nombre de García.
Voy a comprar los billetes por internet.
Mi hijo juega al baloncesto en el colegio.
La ducha está fría otra vez.
Gracias por venir.
Quiero ver las fotos de tu viaje.
Mi hermana está en Italia con sus amigas.
El camarero ha olvidado el pan.
Necesito una silla más cómoda.
Los huevos están en la bolsa.
¿Te gusta tu nuevo trabajo?
Hace demasiado calor para correr.
No hay mucha gente en la playa hoy.
Mi padre quiere vender la casa.
Podemos hablar mañana en la oficina.
La profesora vive en mi calle.
He encontrado un piso cerca de la universidad.
Este pan está duro.
El cine está al lado del supermercado.
Tengo un amigo que vive en Berlín.
¿Quieres azúcar en el café?
Mi madre tiene un jardín pequeño.
El vuelo sale mañana por la noche.
Necesitamos hablar de dinero.
Siempre tengo frío en esta oficina.
El bebé tiene hambre.
Voy a leer un poco antes de cenar.
Mi maleta no ha llegado.
La carta es de tu tía.
Me gusta mucho tu casa.
El año pasado llovió muy poco.
¿Puedo tomar otra taza de café?
Los vecinos están de vacaciones.
Tenemos que comprar un regalo para Marta.
El coche está delante de la casa.
Mi hija no quiere ir al colegio.
Hay un buen restaurante cerca del museo.
No recuerdo la dirección del hotel.
El fin de semana pasado fuimos al campo.
Estoy aprendiendo español porque quiero vivir en Perú.
La fruta está en la mesa.
Mi hermano nunca lava los platos.
¿Cuánto cuesta el queso?
Vamos a tomar un café después de la clase.
El mar está muy tranquilo hoy.
No puedo encontrar la calle en el mapa.
Mi abuela está preparando una tarta de manzana.
El examen es el lunes por la mañana.
Quiero una habitación tranquila.
Mis padres no hablan inglés.
El dentista está de vacaciones hasta septiembre.
Hemos perdido el mapa.
¿Puedes apagar la televisión?
La tienda de mi tío vende bicicletas.
Hoy voy a comer con mi padre.
Este abrigo es muy caro.
El concierto empieza a las diez y media.
Tengo una idea mejor.
Los niños están en el parque con su abuela.
No me gusta esta música.
Mañana tenemos que levantarnos temprano.
El vino está en la nevera.
Mi amiga quiere aprender a bailar.
¿Dónde está el hospital más cercano?
La oficina está en el segundo piso.
Ayer vi una película muy buena.
Necesito un paraguas porque está lloviendo.
Mi marido está en el supermercado.
Las fresas están muy buenas en primavera.
No tenemos tiempo para desayunar.
El ordenador está en mi habitación.
Quiero invitar a tus padres a cenar.
Este barrio es muy seguro.
Mi jefe siempre llega temprano.
¿Tienes una chaqueta para mí?
El río está muy sucio.
Vamos a visitar el castillo mañana.
He comprado una bicicleta nueva.
Mi hijo está enfermo y no puede ir al colegio.
Es fácil llegar al centro en metro.
La cuenta, por favor.
Me gustaría hablar con tu madre.
El perro está en el coche.
Nunca tengo tiempo para leer.
Nuestra casa está lejos de la estación.
Mis hermanos están jugando al fútbol.
¿Puedes escribir la dirección?
El arroz está listo.
Tengo que lavar el coche.
Hay una fiesta en el pueblo este sábado.
Mi padre es de Valencia y mi madre es de Bilbao.
No quiero comer carne hoy.
La biblioteca es un buen lugar para estudiar.
Estamos esperando a mi hermana.
El teléfono está en la cocina.
Compré estos zapatos en Italia.
¿Quieres ver mi habitación?
Mi abuelo no oye muy bien.
El mercado está cerca de la catedral.
Voy a hacer sopa para la cena.
Los billetes son muy caros en agosto.
Creo que mi hermano está en casa.
No hay toallas en la habitación.
Me gusta trabajar con niños.
La playa está a dos kilómetros del hotel.
Tu café está en la mesa.
Queremos pintar la cocina de blanco.
Mi tía es enfermera en un hospital grande.
¿Podemos pagar por separado?
El tren es rápido y cómodo.
He olvidado el nombre del restaurante.
Mañana es el último día de clase.
Necesito cambiar dinero.
Mi hermana tiene un coche azul.
Hoy el museo cierra a las cinco.
No puedo comer queso.
Los estudiantes tienen muchas preguntas.
Voy a dormir en casa de un amigo.
El helado es para los niños.
¿Por qué no vamos al cine?
Mi madre siempre canta en la cocina.
Esta ciudad tiene muchos parques.
Tenemos un perro y dos gatos.
El autobús está lleno de estudiantes.
Quiero vivir en una casa con jardín.
Mi padre está leyendo el periódico.
La reunión es mañana a las tres.
No sé nadar muy bien.
¿Hay un supermercado abierto ahora?
El chocolate es malo para los perros.
Fuimos a la playa con los niños.
Mi vecino toca el piano por la noche.
Necesito tu número de teléfono.
La casa de mis abuelos es muy vieja.
Vamos a esperar aquí hasta las cuatro.
Esta cama es demasiado pequeña.
Me gusta el café con un poco de azúcar.
El hotel está completo este fin de semana.
Mi hijo ha perdido su mochila.
¿Puedes venir a mi casa esta tarde?
Las montañas están cubiertas de nieve.
Tengo que terminar este trabajo hoy.
El restaurante estaba lleno.
No tengo hermanos.
Mi mujer quiere viajar a Grecia.
Hay un gato en el jardín.
Los sábados limpiamos la casa.
El pescado cuesta doce euros.
Estoy en la estación con mi maleta.
¿Qué quieres hacer mañana?
Mi hermano está aprendiendo a cocinar.
La música es muy importante para mí.
Necesitamos una mesa para seis personas.
El banco está cerrado por la tarde.
Quiero comprar fruta para el viaje.
Tus gafas están en el baño.
Ayer hablé con mi abuela por teléfono.
No podemos ir a la fiesta.
El pollo está muy bueno.
Mi amigo está buscando trabajo en Madrid.
Voy a abrir una botella de vino.
La clase de hoy fue muy interesante.
¿Tienes planes para el verano?
Mis padres quieren comprar un piso en la costa.
El parque cierra a las diez en verano.
Tengo un mensaje de mi jefe.
Esta es la mejor playa de la isla.
No me gusta viajar en avión.
El niño está en la cama con fiebre.
Podemos comprar el pan mañana.
Mi hermana viene a cenar esta noche.
La luz del baño no funciona.
Me gustaría visitar Roma en otoño.
Hay mucho ruido en la calle.
¿Dónde has puesto el dinero?
El profesor quiere hablar con mis padres.
Siempre bebo té por la tarde.
Nuestro hotel está en el centro.
Tengo que preparar la comida para mañana.
Los zapatos son nuevos.
Mi abuela vive en una casa pequeña.
No entiendo por qué está cerrado.
Vamos a jugar en el parque.
El viaje fue largo, pero muy bonito.
¿Puedes llamar a tu hermano?
La ensalada es para mi mujer.
He visto a tu madre en la farmacia.
Quiero estudiar historia en la universidad.
Mi coche no arranca cuando hace frío.
El supermercado está lejos de mi casa.
Los niños quieren ver la televisión.
Necesito más tiempo para pensar.
Esta tarde voy a ir al gimnasio.
Mi padre tiene sesenta años y todavía trabaja.
La cerveza no está fría.
¿Quieres bailar conmigo?
Estamos buscando la estación.
El problema es que no tenemos dinero.
Mi hija tiene muchos amigos en el colegio.
Hay café en la cocina.
No puedo trabajar con este ruido.
El sábado fuimos al mercado.
Tu habitación está lista.
Voy a vender mi guitarra.
La comida es muy barata aquí.
Mi hermano vive lejos de aquí.
¿Puedo ver tu pasaporte?
Tenemos que salir antes de las ocho.
El gato está durmiendo en mi silla.
Me gusta caminar por la ciudad.
Mis amigos viven en el centro.
No hay azúcar en casa.
Ayer fui al médico.
La fiesta empieza a las siete.
Quiero un bocadillo de queso.
Mi madre necesita unas gafas nuevas.
Este hotel es muy tranquilo.
Estoy leyendo una carta de mi hermano.
Creo que es una buena película.
Los platos están limpios.
Vamos a viajar en tren por el norte.
¿Tienes hambre o prefieres esperar?
El aeropuerto está cerrado por la tormenta.
Mi abuelo tiene muchos libros.
Necesito lavar esta camisa.
Hoy estoy en casa con los niños.
La ventana está abierta.
No quiero hablar de trabajo.
Mi tío trabaja en el aeropuerto.
El agua de esta fuente es muy buena.
¿Podemos cambiar la fecha de la reunión?
He perdido mi cartera en el metro.
Tu perro es muy grande.
Voy a estudiar en la biblioteca esta tarde.
Mi familia vive en el sur de España.
Las sillas están en el jardín.
Quiero pagar en efectivo.
El invierno pasado nevó mucho.
Tenemos una habitación para ti.
Mi hermana compró flores para mi madre.
¿Está abierto el museo hoy?
No tengo mi pasaporte aquí.
El café es gratis para los clientes.
Me gustaría trabajar en un hospital.
Los trenes son muy puntuales en este país.
Mi hijo está en su habitación.
Hay una farmacia en la plaza.
Tengo que escribir un informe para el lunes.
La sopa de mi madre es mejor.
¿Quieres comer con nosotros el domingo?
Estoy cansado porque trabajo demasiado.
El colegio está cerrado en agosto.
Necesitamos un coche más grande.
Mi amiga está en el hospital.
Voy a cerrar las ventanas.
Esta calle es muy larga.
No puedo recordar dónde aparqué.
El regalo está en el armario.
Mis hijos quieren aprender a esquiar.
Hace buen tiempo para dar un paseo.
La estación es muy grande.
¿Puedes traer una botella de agua?
Mi padre está cansado después del trabajo.
Queremos visitar el museo por la tarde.
El libro está en mi bolsa.
Siempre compro demasiada comida.
Tengo una hermana en Londres.
La tienda abre mañana a las diez.
No me gusta el queso.
Vamos a hablar con los vecinos.
Mi bicicleta está en el garaje.
El pan está en la mesa de la cocina.
Quiero aprender a conducir este año.
Tus padres son muy simpáticos.
He terminado el libro que me diste.
¿Dónde está tu hermana?
El perro necesita agua.
Mi madre va a llamar esta noche.
Hay una piscina detrás del hotel.
No sé cuándo llega el tren.
La habitación tiene dos camas.
Me gusta cocinar los fines de semana.
Tenemos que llamar un taxi.
El queso es de un pueblo cerca de aquí.
Mi hermano está en la universidad.
Necesito un billete de ida y vuelta.
Las manzanas son baratas en otoño.
Voy a ver a mi abuela mañana.
Este trabajo es muy difícil.
¿Puedo sentarme aquí?
Mi hija está leyendo su primer libro.
La ciudad está muy tranquila en agosto.
Quiero beber algo caliente.
Los niños están muy contentos hoy.
No tengo las llaves de la oficina.
El partido fue muy emocionante.
Podemos cenar en el jardín si no llueve.
Mi abuela quiere ver al bebé.
Estoy trabajando en un proyecto nuevo.
La leche está caducada.
¿Qué vas a comprar?
Mi amigo habla muy bien español.
El taxi es demasiado caro.
Tengo que comprar comida para el gato.
Vivo en una calle tranquila cerca del parque.
Hemos comprado los billetes para el viaje.
No hay nadie en casa.
Mi hermana es más joven que yo.
El médico está muy ocupado hoy.
Quiero ir a casa.
La película termina a las once.
Ayer perdí el autobús y llegué tarde.
¿Tienes un mapa del metro?
Mis abuelos tienen un perro muy viejo.
Voy a limpiar mi habitación ahora.
El té está demasiado caliente.
Necesito ir a la farmacia.
Mi madre y mi tía están en el mercado.
Es importante dormir bien antes de un examen.
El policía nos indicó el camino.
Me he dejado los guantes en el tren.
Los plátanos ya están maduros.
Mi sobrina colecciona conchas de la playa.
El semáforo está en rojo.
Esta falda es demasiado corta.
¿Puedes bajar el volumen?
El despertador no sonó esta mañana.
Hay que regar las plantas cada dos días.
Mi abuelo cuenta historias muy divertidas.
No encuentro el otro calcetín.
La mantequilla está al lado de los huevos.
Quiero hacer una foto del puente.
El cartero viene a mediodía.
Tengo arena en los zapatos.
Las noticias empiezan a las nueve.
Necesito un cargador para el teléfono.
Mi primo trabaja en una granja.
El camino al lago es muy bonito.
¿Me puedes dar la receta?
Hoy he visto un zorro en el bosque.
Tienes que llevar casco en la bicicleta.
Mi hija quiere una fiesta en el jardín.
Los precios son más bajos en invierno.
El piso de arriba está vacío.
Voy a pedir una pizza para todos.
Mi cepillo de dientes es el verde.
Llevamos una hora esperando.
Acabo de llegar a casa.
Este año no vamos de vacaciones.
